#include "core/model/rank_set.h"

#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/model/user_error.h"

#include <algorithm>

namespace rankscope {
namespace {

std::string rangeText(const RankSet::Range& range) {
    const std::string first = std::to_string(range.first);
    return range.first == range.last ? first : first + "-" + std::to_string(range.last);
}

} // namespace

std::optional<RankSet> RankSet::parse(std::string_view text) {
    RankSet set;
    if (trimmed(text).empty()) {
        return set;
    }
    std::vector<Range> ranges;
    for (const std::string_view part : split(text, ',')) {
        const auto dash = part.find('-');
        const auto first = parseNumber(trimmed(part.substr(0, dash)));
        const auto last = dash == std::string_view::npos ? first : parseNumber(trimmed(part.substr(dash + 1)));
        if (!first || !last || *first > *last || *last > limits::highestRank) {
            return std::nullopt;
        }
        ranges.push_back({static_cast<Rank>(*first), static_cast<Rank>(*last)});
    }
    std::sort(ranges.begin(), ranges.end());
    for (const Range& range : ranges) {
        set.add(range.first, range.last);
    }
    return set;
}

RankSet RankSet::fromUser(std::string_view text) {
    if (auto set = parse(text)) {
        return std::move(*set);
    }
    throw UserError("'" + std::string(text) + "' is not a rank list. Expected ranks from 0 to " +
                    std::to_string(limits::highestRank) + " and ascending ranges between commas, such as 0-3,7");
}

void RankSet::add(Rank first, Rank last) {
    if (first < 0 || first > last) {
        return;
    }
    if (ranges_.empty() || first > ranges_.back().last + 1) {
        ranges_.push_back({first, last});
        return;
    }
    if (first >= ranges_.back().first) {
        ranges_.back().last = std::max(ranges_.back().last, last);
        return;
    }
    const auto begin =
        std::partition_point(ranges_.begin(), ranges_.end(), [&](const Range& r) { return r.last + 1 < first; });
    const auto end = std::partition_point(begin, ranges_.end(), [&](const Range& r) { return r.first <= last + 1; });
    if (begin == end) {
        ranges_.insert(begin, {first, last});
        return;
    }
    *begin = {std::min(first, begin->first), std::max(last, (end - 1)->last)};
    ranges_.erase(begin + 1, end);
}

void RankSet::add(const RankSet& other) {
    // A few ranges go in one by one, so that collecting many small sets does not copy the large one each time.
    constexpr std::size_t few = 8;
    std::vector<Range> added = other.ranges_;
    if (added.size() > few && other.first() < last()) {
        added.resize(ranges_.size() + other.ranges_.size());
        std::merge(ranges_.begin(), ranges_.end(), other.ranges_.begin(), other.ranges_.end(), added.begin());
        ranges_.clear();
    }
    for (const Range& range : added) {
        add(range.first, range.last);
    }
}

std::size_t RankSet::size() const {
    std::size_t count = 0;
    for (const Range& range : ranges_) {
        count += static_cast<std::size_t>(range.last - range.first) + 1;
    }
    return count;
}

bool RankSet::contains(Rank rank) const {
    const auto range =
        std::partition_point(ranges_.begin(), ranges_.end(), [&](const Range& r) { return r.last < rank; });
    return range != ranges_.end() && range->first <= rank;
}

RankSet RankSet::intersected(const RankSet& other) const {
    RankSet common;
    auto mine = ranges_.begin();
    auto theirs = other.ranges_.begin();
    while (mine != ranges_.end() && theirs != other.ranges_.end()) {
        common.add(std::max(mine->first, theirs->first), std::min(mine->last, theirs->last));
        ++(mine->last < theirs->last ? mine : theirs);
    }
    return common;
}

RankSet RankSet::without(const RankSet& other) const {
    RankSet gaps;
    Rank next = 0;
    for (const Range& range : other.ranges_) {
        gaps.add(next, range.first - 1);
        next = range.last + 1;
    }
    gaps.add(next, last());
    return intersected(gaps);
}

std::string RankSet::toString() const {
    std::string text;
    for (const Range& range : ranges_) {
        text.append(text.empty() ? "" : ",").append(rangeText(range));
    }
    return text;
}

std::string RankSet::toShortString(std::size_t width) const {
    std::string text;
    for (const Range& range : ranges_) {
        const std::string next = rangeText(range);
        if (!text.empty() && text.size() + 1 + next.size() > width) {
            return text + ",... (" + counted(size(), "rank") + ")";
        }
        text.append(text.empty() ? "" : ",").append(next);
    }
    return text;
}

} // namespace rankscope
