#include "ui/widgets/plain_text.h"

#include "ui/look/theme.h"

#include <QStringList>

namespace rankscope::ui {

QString plainTip(const QString& text) {
    if (text.isEmpty()) {
        return {};
    }
    constexpr qsizetype longest = 2000;
    constexpr qsizetype widest = 90;
    const QStringList lines = text.split(u'\n');
    const bool wide = std::any_of(lines.begin(), lines.end(), [](const QString& line) { return line.size() > widest; });
    const QString shown = text.size() > longest ? text.left(longest) + u'…' : text;
    return u"<p style='white-space:%1'>%2</p>"_s.arg(wide ? u"pre-wrap"_s : u"pre"_s, shown.toHtmlEscaped());
}

QString plainCaption(QString text) {
    return text.replace(u'&', u"&&"_s);
}

QString escaped(std::string_view text) {
    return toQString(text).toHtmlEscaped();
}

QString escapedWithCode(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '`');
    if (parts.size() % 2 == 0) {
        return escaped(text);
    }
    QString markup;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        markup +=
            i % 2 == 0
                ? escaped(parts[i])
                : u"<span style=\"font-family:'%1'; background:rgba(128,128,128,0.16); white-space:pre\">%2</span>"_s
                      .arg(codeFont().family(), escaped(parts[i]));
    }
    return markup;
}

QString briefRanks(const RankSet& ranks) {
    const std::string list = ranks.toShortString();
    return toQString(list.ends_with(')') ? counted(ranks.size(), "rank") : list);
}

QString spelledOut(std::string_view name) {
    const QString words = toQString(name).replace(u'-', u' ');
    return words.left(1).toUpper() + words.mid(1);
}

} // namespace rankscope::ui
