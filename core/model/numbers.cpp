#include "core/model/numbers.h"

#include "core/model/scan.h"
#include "core/model/text.h"

#include <algorithm>

namespace rankscope {
namespace {

/// The length of the number at the front: "0x7ffe", or "1,024".
inline std::size_t numberLength(std::string_view text) {
    const bool hex = text.starts_with("0x");
    std::size_t end = hex ? 2 : 1;
    const auto digitAt = [&](std::size_t i) {
        return i < text.size() && (hex ? isHexDigit(text[i]) : isDigit(text[i]));
    };
    while (digitAt(end) || (!hex && digitAt(end + 3) && text[end] == ',' && digitAt(end + 1) && digitAt(end + 2))) {
        ++end;
    }
    return end;
}

template <typename OnText, typename OnNumber>
void forEachPiece(std::string_view text, const OnText& onText, const OnNumber& onNumber) {
    while (!text.empty()) {
        const auto start = static_cast<std::size_t>(std::find_if(text.begin(), text.end(), isDigit) - text.begin());
        onText(text.substr(0, start));
        text.remove_prefix(start);
        if (!text.empty()) {
            const std::size_t length = numberLength(text);
            onNumber(text.substr(0, length));
            text.remove_prefix(length);
        }
    }
}

} // namespace

void splitNumbers(std::string_view text, std::string& pattern, std::string& numbers) {
    // Both grow once, and shrink at the end: a piece is a few bytes, and appending each costs more than finding it.
    const std::size_t patternSize = pattern.size();
    const std::size_t numbersSize = numbers.size();
    pattern.resize(patternSize + text.size());
    numbers.resize(numbersSize + 2 * text.size());
    char* patternEnd = pattern.data() + patternSize;
    char* numbersEnd = numbers.data() + numbersSize;
    while (!text.empty()) {
        const std::size_t start = copyUpToDigit(text, patternEnd);
        patternEnd += start;
        text.remove_prefix(start);
        if (!text.empty()) {
            const std::size_t length = numberLength(text);
            *patternEnd++ = '\0';
            // A copy of fixed length needs no call.
            constexpr std::size_t usual = 16;
            if (length <= usual && text.size() >= usual) {
                std::memcpy(numbersEnd, text.data(), usual);
            } else {
                std::memcpy(numbersEnd, text.data(), length);
            }
            numbersEnd += length;
            *numbersEnd++ = ' ';
            text.remove_prefix(length);
        }
    }
    pattern.resize(static_cast<std::size_t>(patternEnd - pattern.data()));
    numbers.resize(static_cast<std::size_t>(numbersEnd - numbers.data()));
}

void fillNumbers(std::string_view pattern, std::string_view& numbers, std::string& text) {
    text.clear();
    for (auto gap = pattern.find('\0'); gap != std::string_view::npos; gap = pattern.find('\0')) {
        const std::string_view number = numbers.substr(0, numbers.find(' '));
        text.append(pattern.substr(0, gap)).append(number);
        pattern.remove_prefix(gap + 1);
        numbers.remove_prefix(std::min(number.size() + 1, numbers.size()));
    }
    text += pattern;
}

std::string maskNumbers(std::string_view text) {
    std::string masked;
    forEachPiece(text, [&](std::string_view piece) { masked += piece; }, [&](std::string_view) { masked += 'N'; });
    return masked;
}

std::string maskAddresses(std::string_view text) {
    constexpr std::size_t shortestAddress = 8;
    std::string masked;
    forEachPiece(
        text, [&](std::string_view piece) { masked += piece; },
        [&](std::string_view number) {
            masked += number.starts_with("0x") && number.size() >= shortestAddress ? "0x..." : number;
        });
    return masked;
}

} // namespace rankscope
