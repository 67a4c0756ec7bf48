#pragma once

#include "core/analysis/grouping.h"

namespace rankscope {

/// Where the processes of a job stood, by a debugger's samples or by the stacks that a signal from outside brought.
struct Standstill {
    std::string text; ///< Empty if no stack shows it.
    RankSet apart;    ///< The few that stand elsewhere while the rest wait in MPI.
    bool sampled = false;
    bool moving = false; ///< Two samples of a process differ: the job may be slow rather than stuck.
    std::vector<Evidence> evidence;
};

Standstill standstillOf(const Run& run, const Grouping& grouping);

} // namespace rankscope
