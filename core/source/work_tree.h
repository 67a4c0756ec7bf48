#pragma once

#include <string>

namespace rankscope {

/// The nearest folder, this one or one above, that holds `name`; else empty.
std::string nearestFolderWith(const std::string& folder, const std::string& name);
/// The root of the git work tree that holds the folder; else empty.
std::string workTreeOf(const std::string& folder);

} // namespace rankscope
