#pragma once

#include "core/store/store.h"

namespace rankscope {

/// Moves into `facts` what other threads read of the same file, and puts all in the order of the file's lines, so
/// that the result does not depend on how the work was shared.
void joinFacts(FileFacts& facts, std::span<FileFacts> others);

} // namespace rankscope
