#pragma once

#include <bit>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/// The two loops that touch every byte of a run.
namespace rankscope {

/// As text.find(needle, from), which stops at every byte equal to the needle's first: in XML, every tenth.
inline std::size_t scanFor(std::string_view text, std::string_view needle, std::size_t from = 0) {
#ifdef __SSE2__
    const std::size_t last = needle.size() - 1;
    const std::size_t middle = needle.size() / 2;
    const auto equal = [&](std::size_t at, std::size_t i) {
        const auto* bytes = reinterpret_cast<const __m128i*>(text.data() + at + i);
        return _mm_cmpeq_epi8(_mm_loadu_si128(bytes), _mm_set1_epi8(needle[i]));
    };
    const auto candidates = [&](std::size_t at) {
        return static_cast<unsigned>(
            _mm_movemask_epi8(_mm_and_si128(_mm_and_si128(equal(at, 0), equal(at, middle)), equal(at, last))));
    };
    for (; from + last + 32 <= text.size(); from += 32) {
        for (unsigned bits = candidates(from) | candidates(from + 16) << 16; bits != 0; bits &= bits - 1) {
            const std::size_t at = from + static_cast<std::size_t>(std::countr_zero(bits));
            if (std::memcmp(text.data() + at, needle.data(), needle.size()) == 0) {
                return at;
            }
        }
    }
#endif
    return text.find(needle, from);
}

inline std::size_t countLineEnds(std::string_view text) {
    // A byte-wide sum over a short stretch is what the compiler turns into vector code.
    constexpr std::size_t stretch = 224;
    std::size_t count = 0;
    for (; !text.empty(); text.remove_prefix(std::min(stretch, text.size()))) {
        unsigned char sum = 0;
        for (const char c : text.substr(0, stretch)) {
            sum += c == '\n' ? 1 : 0;
        }
        count += sum;
    }
    return count;
}

} // namespace rankscope
