#pragma once

#include <string>
#include <string_view>

/// Ranks repeat each other but for their numbers, so a message is kept as a pattern and each occurrence's numbers.
namespace rankscope {

/// Appends the text to `pattern` with a NUL for each number, and each number and a blank to `numbers`.
void splitNumbers(std::string_view text, std::string& pattern, std::string& numbers);
/// The reverse, in place of what `text` held. It takes what it uses from the front of `numbers`.
void fillNumbers(std::string_view pattern, std::string_view& numbers, std::string& text);
/// The text with "N" for each number.
std::string maskNumbers(std::string_view text);
/// The text with "0x..." for each hexadecimal number long enough to be an address.
std::string maskAddresses(std::string_view text);

} // namespace rankscope
