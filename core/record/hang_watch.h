#pragma once

#include "core/record/debugger.h"

namespace rankscope {

/// Carries out --hang-after and --kill: two samples, and then the wait for the other ranks' samples.
class HangWatch {
public:
    HangWatch(const RecordOptions& options, const Launch& launch, const RankFolder& folder, Debugger& debugger);

    /// Takes the step that is due. Returns the signal to end the program with, when it is time for one; else 0.
    int advance();
    /// When `advance` has something to do.
    std::optional<os::Clock::time_point> due() const;
    /// Every rank has been sampled for --kill, so whatever ends this one now follows from that.
    bool jobIsBeingEnded();
    /// Tells the other ranks that they need not wait for this one.
    void release();

private:
    enum class Step : std::uint8_t { FirstSample, Pause, SecondSample, Release, AwaitOthers, Kill, Done };

    bool othersAreSampled();
    void schedule(Step step, os::Clock::duration delay = {});

    const RecordOptions& options_;
    const Launch& launch_;
    Debugger& debugger_;
    std::string tallyPath_;
    Step step_ = Step::Done;
    os::Clock::time_point due_;
    bool released_ = false;
    std::int64_t tally_ = -1;
    os::Clock::time_point tallyGrewAt_;
};

} // namespace rankscope
