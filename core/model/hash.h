#pragma once

#include <cstdint>
#include <string_view>

namespace rankscope {

/// XXH3: the same on every machine and in every release, so it may be stored.
std::uint64_t hashOf(std::string_view bytes, std::uint64_t seed = 0);

} // namespace rankscope
