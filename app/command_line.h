#pragma once

#include "app/invocation.h"

namespace rankscope {

/// Runs the command that the arguments name, or `withoutCommand` if they name none. Returns the exit status.
int runCommandLine(int argc, char** argv, const std::function<int(const Invocation&)>& withoutCommand);

} // namespace rankscope
