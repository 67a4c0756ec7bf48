#pragma once

#include "core/record/os.h"

#include <thread>

namespace rankscope {

/// Passes what the program writes to standard error on, and keeps it in a file that is made at the first byte.
/// It has a thread, so that a launcher that is slow to read holds up neither signals nor samples.
class StderrCopy {
public:
    StderrCopy(os::Descriptor source, std::string path);
    /// Copies what has been written so far, and stops.
    ~StderrCopy();

private:
    void copy() const;

    os::Descriptor source_;
    std::string path_;
    os::Pipe stop_ = os::makePipe();
    std::thread thread_;
};

} // namespace rankscope
