#pragma once

#include "core/model/rank_set.h"

#include <memory>

class QRegularExpression;

namespace rankscope {

/// A site's own file name or label: %r is the rank, %h a host, %p a pid, * anything, and %% a per cent sign.
class RankPattern {
public:
    struct Match {
        Rank rank = noRank;
        std::string host;
        std::int64_t pid = 0;
        std::size_t length = 0; ///< In bytes.
    };

    /// An empty pattern matches nothing. Throws a UserError for one without %r.
    explicit RankPattern(std::string_view pattern = {});

    bool empty() const { return !label_; }
    /// At the start of a line.
    std::optional<Match> matchLabel(std::string_view line) const;
    /// Whole components anywhere in a path, in any letter case.
    std::optional<Match> matchPath(std::string_view path) const;

private:
    std::shared_ptr<const QRegularExpression> label_;
    std::shared_ptr<const QRegularExpression> path_;
};

} // namespace rankscope
