#include "core/input/rank_pattern.h"

#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/model/user_error.h"

#include <QRegularExpression>

namespace rankscope {
namespace {

/// Latin-1 maps bytes to characters one to one, so a match's length is a length in bytes.
QString bytewise(std::string_view bytes) {
    return QString::fromLatin1(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

std::optional<RankPattern::Match> matchWith(const QRegularExpression* expression, std::string_view text) {
    if (expression == nullptr) {
        return std::nullopt;
    }
    const QRegularExpressionMatch match = expression->match(bytewise(text));
    bool isNumber = false;
    const int rank = match.captured(QStringLiteral("r")).toInt(&isNumber);
    if (!isNumber || rank > limits::highestRank) {
        return std::nullopt;
    }
    return RankPattern::Match{rank, match.captured(QStringLiteral("h")).toLatin1().toStdString(),
                              match.captured(QStringLiteral("p")).toLongLong(),
                              std::min(static_cast<std::size_t>(match.capturedEnd()), text.size())};
}

} // namespace

RankPattern::RankPattern(std::string_view pattern) {
    if (pattern.empty()) {
        return;
    }
    QString body;
    for (std::string_view rest = pattern; !rest.empty();) {
        if (skip(rest, "%r")) {
            body += QStringLiteral(" *(?<![0-9])(?<r>[0-9]++)");
        } else if (skip(rest, "%h")) {
            body += QStringLiteral("(?<h>[A-Za-z0-9][A-Za-z0-9._-]*?)");
        } else if (skip(rest, "%p")) {
            body += QStringLiteral("(?<p>[0-9]++)");
        } else if (skip(rest, "*")) {
            body += QStringLiteral("[^/]*?");
        } else if (skip(rest, " ")) {
            body += QStringLiteral("(?: |$)"); // Lines lose their trailing blanks.
        } else {
            body += QRegularExpression::escape(bytewise(rest.substr(0, 1)));
            rest.remove_prefix(rest.starts_with("%%") ? 2 : 1);
        }
    }
    label_ = std::make_shared<QRegularExpression>(QStringLiteral("^") + body);
    path_ = std::make_shared<QRegularExpression>(QStringLiteral("(?:^|/)") + body +
                                                     QStringLiteral("(?:/|(?:\\.(?:gz|xz|zst|bz2))?$)"),
                                                 QRegularExpression::CaseInsensitiveOption);
    if (!contains(pattern, "%r") || !label_->isValid()) {
        throw UserError("'" + std::string(pattern) + "' is not a rank pattern. Expected a file name or label with " +
                        "one %r for the rank, and perhaps %h for a host, %p for a pid and * for anything, such as " +
                        "'task_%r.log' or '<%r> '");
    }
}

std::optional<RankPattern::Match> RankPattern::matchLabel(std::string_view line) const {
    constexpr std::size_t longestLabel = 200;
    return matchWith(label_.get(), line.substr(0, longestLabel));
}

std::optional<RankPattern::Match> RankPattern::matchPath(std::string_view path) const {
    return matchWith(path_.get(), path);
}

} // namespace rankscope
