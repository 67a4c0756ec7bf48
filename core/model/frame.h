#pragma once

#include <cstdint>
#include <string>

namespace rankscope {

/// One call. Any part may be unknown, and is then empty or 0. It never holds a load address, which differs by process.
struct Frame {
    std::string function; ///< Demangled.
    std::string file;     ///< As the log gives it: a path on the cluster, or a base name.
    std::int32_t line = 0;
    std::string object;
    /// Within the object, or within `function` if offsetInFunction. Kept only where there is no line.
    std::uint64_t offset = 0;
    bool offsetInFunction = false;
    std::string buildId;
    std::string message; ///< A row of an MPI error stack has one.

    bool operator==(const Frame&) const = default;
};

/// "halo.c:87", else "heat+0x3954" or "fill_ghosts+0x4e", else the object's base name, else empty.
std::string placeOf(const Frame& frame);
/// A function's name without return type, template arguments and parameters: "Grid<>::at".
std::string shortName(const std::string& function);

} // namespace rankscope
