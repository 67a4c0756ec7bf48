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
    bool sampling() const { return sampler_ != 0; }
    /// When `advance` has something to do.
    std::optional<os::Clock::time_point> due() const;
    /// Gives up a sample that takes too long.
    void advance();
    /// The watching gdb sends the keeper SIGURG when it has written a sample.
    void watcherAnswered();
    void childEnded(pid_t child);

private:
    pid_t startGdb(const std::vector<std::string>& arguments, const std::string& output) const;
    pid_t processToSample() const;

    const CheckedProgram& program_;
    const RankFolder& folder_;
    pid_t pid_;
    pid_t watcher_ = 0;
    pid_t sampler_ = 0; ///< The gdb that is taking a sample; it may be the watcher.
    os::Descriptor script_;
    os::Descriptor resume_;
    os::Descriptor openFolder_;
    int samples_ = 0;
    os::Clock::time_point giveUpAt_;
};

} // namespace rankscope
