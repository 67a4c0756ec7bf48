#include "core/record/hang_watch.h"

#include <fcntl.h>
#include <unistd.h>

namespace rankscope {
namespace {

constexpr std::chrono::seconds pauseBetweenSamples{2};
constexpr std::chrono::milliseconds tallyInterval{500};
/// A rank that is not recorded, or whose node has failed, never adds to the tally.
constexpr std::chrono::seconds longestTallySilence{60};
/// Time for a checker to close its log after SIGTERM.
constexpr std::chrono::seconds timeToTerminate{10};

} // namespace

HangWatch::HangWatch(const RecordOptions& options, const Launch& launch, const RankFolder& folder, Debugger& debugger)
    : options_(options), launch_(launch), debugger_(debugger), tallyPath_(folder.jobFile(".sampled")) {
    if (options.hangAfter) {
        const std::chrono::duration<double> delay(*options.hangAfter);
        schedule(Step::FirstSample, std::chrono::duration_cast<os::Clock::duration>(delay));
    }
}

void HangWatch::schedule(Step step, os::Clock::duration delay) {
    step_ = step;
    due_ = os::Clock::now() + delay;
}

std::optional<os::Clock::time_point> HangWatch::due() const {
    return step_ == Step::Done || debugger_.sampling() ? std::nullopt : std::optional(due_);
}

int HangWatch::advance() {
    if (const auto time = due(); !time || os::Clock::now() < *time) {
        return 0;
    }
    switch (step_) {
    case Step::FirstSample:
        debugger_.sample();
        schedule(Step::Pause);
        break;
    case Step::Pause:
        schedule(Step::SecondSample, pauseBetweenSamples);
        break;
    case Step::SecondSample:
        debugger_.sample();
        schedule(options_.kill ? Step::Release : Step::Done);
        break;
    case Step::Release:
        release();
        schedule(Step::AwaitOthers);
        break;
    case Step::AwaitOthers:
        if (othersAreSampled()) {
            schedule(Step::Kill, timeToTerminate);
            return SIGTERM;
        }
        schedule(Step::AwaitOthers, tallyInterval);
        break;
    case Step::Kill:
        schedule(Step::Done);
        return SIGKILL;
    case Step::Done:
        break;
    }
    return 0;
}

// Each rank appends one byte to a shared file, so a look at its size tells how many are done, however many there are.
// Where appends get lost, as they can on NFS, the ranks only wait longer.
void HangWatch::release() {
    if (options_.kill && !std::exchange(released_, true)) {
        os::writeAll(os::openToAppend(tallyPath_).get(), "\n");
    }
}

bool HangWatch::jobIsBeingEnded() {
    return released_ && othersAreSampled();
}

bool HangWatch::othersAreSampled() {
    // NFS fetches a file's size anew when it is opened, but not for stat.
    const os::Descriptor file(open(tallyPath_.c_str(), O_RDONLY | O_CLOEXEC));
    const std::int64_t tally = std::max<std::int64_t>(0, lseek(file.get(), 0, SEEK_END));
    if (tally > tally_) {
        tally_ = tally;
        tallyGrewAt_ = os::Clock::now();
    }
    return (launch_.size && tally_ >= *launch_.size) || os::Clock::now() - tallyGrewAt_ >= longestTallySilence;
}

} // namespace rankscope
