#pragma once

#include <cstdint>
#include <string>

namespace rankscope {

/// A file as the listing found it.
struct DiskFile {
    std::string path; ///< Absolute, or "-" for standard input.
    std::string name; ///< Relative to the run.
    std::uint64_t size = 0;
    std::uint64_t inode = 0;
    std::int64_t modified = 0; ///< Nanoseconds since 1970.
    std::int64_t changed = 0;  ///< Likewise; no program can set it back.

    bool operator==(const DiskFile&) const = default;
};

} // namespace rankscope
