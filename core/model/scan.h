#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/// The loops that touch every byte of a run.
namespace rankscope {

/// As text.find(needle, from), which stops at every byte equal to the needle's first: in XML, every tenth.
/// The needle has three bytes or more. It is quick only where that is a constant, and so has to be inlined.
[[gnu::always_inline]] inline std::size_t scanFor(std::string_view text, std::string_view needle,
                                                  std::size_t from = 0) {
#ifdef __SSE2__
    // Two bytes pick the candidates: the first, and the first letter of a tag's name.
    const std::size_t second = needle[1] == '/' ? 2 : 1;
    const auto candidates = [&](std::size_t at) {
        const auto equal = [&](std::size_t i) {
            const auto* bytes = reinterpret_cast<const __m128i*>(text.data() + at + i);
            return _mm_cmpeq_epi8(_mm_loadu_si128(bytes), _mm_set1_epi8(needle[i]));
        };
        return _mm_and_si128(equal(0), equal(second));
    };
    const auto bitsOf = [](__m128i found) { return static_cast<std::uint64_t>(_mm_movemask_epi8(found)); };
    for (; from + needle.size() + 64 <= text.size(); from += 64) {
        const __m128i a = candidates(from);
        const __m128i b = candidates(from + 16);
        const __m128i c = candidates(from + 32);
        const __m128i d = candidates(from + 48);
        if (bitsOf(_mm_or_si128(_mm_or_si128(a, b), _mm_or_si128(c, d))) == 0) {
            continue;
        }
        for (auto bits = bitsOf(a) | bitsOf(b) << 16 | bitsOf(c) << 32 | bitsOf(d) << 48; bits != 0; bits &= bits - 1) {
            const std::size_t at = from + static_cast<std::size_t>(std::countr_zero(bits));
            if (std::memcmp(text.data() + at, needle.data(), needle.size()) == 0) {
                return at;
            }
        }
    }
#endif
    return text.find(needle, from);
}

/// As text.find(wanted, from), without a call where the byte is among the next 16.
inline std::size_t scanForByte(std::string_view text, char wanted, std::size_t from) {
#ifdef __SSE2__
    if (from + 16 <= text.size()) {
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + from));
        if (const auto bits = static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))))) {
            return from + static_cast<std::size_t>(std::countr_zero(bits));
        }
    }
#endif
    return text.find(wanted, from);
}

/// Returns the place of the first digit, else the text's size. `out` must have room for the whole text, and what it
/// gets past that place is of no use.
inline std::size_t copyUpToDigit(std::string_view text, char* out) {
    std::size_t at = 0;
#ifdef __SSE2__
    for (; at + 16 <= text.size(); at += 16) {
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + at));
        _mm_storeu_si128(reinterpret_cast<__m128i*>(out + at), bytes);
        const __m128i digits =
            _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8('0' - 1)), _mm_cmplt_epi8(bytes, _mm_set1_epi8('9' + 1)));
        if (const auto bits = static_cast<unsigned>(_mm_movemask_epi8(digits)); bits != 0) {
            return at + static_cast<std::size_t>(std::countr_zero(bits));
        }
    }
#endif
    for (; at < text.size() && (text[at] < '0' || text[at] > '9'); ++at) {
        out[at] = text[at];
    }
    return at;
}

/// A text of 8 to 16 bytes, compared in two steps and no call. Made of any other, it starts nothing.
class ShortPrefix {
public:
    explicit ShortPrefix(std::string_view text = {}) {
        if (text.size() >= word && text.size() <= 2 * word) {
            size_ = text.size();
            head_ = wordAt(text, 0);
            tail_ = wordAt(text, size_ - word);
        }
    }

    std::size_t size() const { return size_; }
    bool starts(std::string_view text) const {
        return text.size() >= size_ && wordAt(text, 0) == head_ && wordAt(text, size_ - word) == tail_;
    }

private:
    static constexpr std::size_t word = 8;

    static std::uint64_t wordAt(std::string_view text, std::size_t at) {
        std::uint64_t value = 0;
        std::memcpy(&value, text.data() + at, word);
        return value;
    }

    std::size_t size_ = SIZE_MAX;
    std::uint64_t head_ = 0;
    std::uint64_t tail_ = 0;
};

inline std::size_t countOf(char wanted, std::string_view text) {
    // A byte-wide sum over a stretch of fixed length is what the compiler turns into vector code.
    constexpr std::size_t stretch = 128;
    std::size_t count = 0;
    for (; text.size() >= stretch; text.remove_prefix(stretch)) {
        unsigned char sum = 0;
        for (std::size_t i = 0; i < stretch; ++i) {
            sum += text[i] == wanted ? 1 : 0;
        }
        count += sum;
    }
    unsigned char sum = 0;
    for (const char c : text) {
        sum += c == wanted ? 1 : 0;
    }
    return count + sum;
}

} // namespace rankscope
