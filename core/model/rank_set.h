#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rankscope {

using Rank = std::int32_t;
inline constexpr Rank noRank = -1;

/// Ranks as ascending ranges. Adding in ascending order takes constant time.
class RankSet {
public:
    struct Range {
        Rank first;
        Rank last;
        auto operator<=>(const Range&) const = default;
    };

    RankSet() = default;
    explicit RankSet(Rank rank) { add(rank); }

    /// Reads "0-3,7", in any order and with blanks. Nothing if it is malformed or passes the highest rank.
    static std::optional<RankSet> parse(std::string_view text);
    /// As parse, but throws a UserError that names the text and says what is expected.
    static RankSet fromUser(std::string_view text);

    /// Ignores noRank.
    void add(Rank rank) { add(rank, rank); }
    void add(Rank first, Rank last);
    void add(const RankSet& other);

    bool empty() const { return ranges_.empty(); }
    std::size_t size() const;
    bool contains(Rank rank) const;
    Rank first() const { return empty() ? noRank : ranges_.front().first; }
    Rank last() const { return empty() ? noRank : ranges_.back().last; }
    const std::vector<Range>& ranges() const { return ranges_; }
    RankSet intersected(const RankSet& other) const;
    RankSet without(const RankSet& other) const;

    template <typename Visit>
    void forEach(const Visit& visit) const {
        for (const Range& range : ranges_) {
            for (Rank rank = range.first; rank <= range.last; ++rank) {
                visit(rank);
            }
        }
    }

    /// "0-3,7"; empty for no ranks.
    std::string toString() const;
    /// As toString, but a text longer than `width` becomes "1,3,5,... (8,192 ranks)".
    std::string toShortString(std::size_t width = 24) const;

    bool operator==(const RankSet&) const = default;

private:
    std::vector<Range> ranges_;
};

} // namespace rankscope
