#pragma once

#include <string>
#include <string_view>

namespace rankscope {

/// Throws a UserError for what is not a regular file, cannot be read or is larger than `mostBytes`.
std::string readWholeFile(const std::string& path, std::size_t mostBytes);
/// The file gets all the bytes or stays as it was. Throws a UserError that says why.
void replaceFile(const std::string& path, std::string_view bytes);

} // namespace rankscope
