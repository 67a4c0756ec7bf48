#pragma once

#include "core/record/checked_program.h"
#include "core/record/rank_folder.h"

namespace rankscope {

/// What the wrapper sends the keeper for each signal that it gets.
struct RelayedSignal {
    int number;
    int reachedProgram; ///< A terminal signals the whole group, so the program must not get it again.
};

struct KeeperTask {
    const RecordOptions& options;
    const Launch& launch;
    const CheckedProgram& program;
    const RankFolder& folder;
    os::SignalState signals;
    pid_t wrapper;
    pid_t programGroup; ///< 0 for a new one.
};

/// Starts the program, keeps its record, and ends this process as the program ended.
/// `relay` brings the wrapper's signals, and closes if the wrapper is killed.
[[noreturn]] void keepProgram(const KeeperTask& task, os::Descriptor relay);

} // namespace rankscope
