#pragma once

#include "core/record/checked_program.h"
#include "core/record/rank_folder.h"

namespace rankscope {

/// All that gdb does for a rank: watch the program for faults under `--tool gdb`, and sample its stacks.
class Debugger {
public:
    Debugger(const CheckedProgram& program, const RankFolder& folder, pid_t pid);

    /// Attaches to the program, which must not have reached its exec yet. gdb is not its parent, so that its input,
    /// output, signals and ending stay its own. Throws a UserError if gdb cannot attach.
    void watch(const std::string& commandFile);

    /// Begins to write all threads' stacks to the next stacks.NNN.txt, unless a sample is being taken.
    void sample();
    bool sampling() const { return !unfinished_.empty(); }
    /// Notes a sample that is done, and gives up one that takes too long.
    void advance();
    void childEnded(pid_t child);

private:
    pid_t startGdb(const std::vector<std::string>& arguments, const std::string& output) const;
    pid_t processToSample() const;

    const CheckedProgram& program_;
    const RankFolder& folder_;
    pid_t pid_;
    pid_t watcher_ = 0;
    pid_t sampler_ = 0;
    os::Descriptor script_;
    int samples_ = 0;
    std::string unfinished_; ///< The name of the sample that is being taken.
    os::Clock::time_point giveUpAt_;
};

} // namespace rankscope
