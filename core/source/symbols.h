#pragma once

#include "core/model/frame.h"

#include <span>
#include <string_view>
#include <vector>

namespace rankscope {

struct Symbols {
    /// For each frame that was asked about: what it resolves to, inlined calls first; empty if nothing was learned.
    std::vector<std::vector<Frame>> frames;
    /// Why a binary was refused or of no use.
    std::vector<std::string> notices;
};

/// Gives functions and lines to the frames that have none and whose object is one of these binaries.
/// Throws a UserError for a binary that cannot be read.
Symbols resolveSymbols(std::span<const Frame> frames, std::span<const std::string> binaries);

} // namespace rankscope
