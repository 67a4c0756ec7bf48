#pragma once

#include <string>
#include <string_view>

namespace rankscope {

/// A C++ or Fortran module name as its source spells it; any other name as it is.
std::string demangled(std::string_view name);

} // namespace rankscope
