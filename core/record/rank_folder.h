#pragma once

#include "core/record/launch.h"

class QJsonObject;

namespace rankscope {

/// RUN/job-ID/rank.R, which no other process writes to, and the record.jsonl in it.
class RankFolder {
public:
    /// Makes the folders. If an earlier launch had the same id, this one becomes ID-2, then ID-3: every rank counts
    /// alike, since each finds its own folder taken. Throws a UserError if the run folder cannot be written.
    RankFolder(const std::string& runFolder, const Launch& launch);

    const std::string& job() const { return job_; }
    /// Absolute, as are the other paths, because the program may change its directory.
    const std::string& path() const { return path_; }
    std::string file(std::string_view name) const { return path_ + "/" + std::string(name); }
    /// A file that all ranks of the launch share.
    std::string jobFile(std::string_view name) const { return jobPath_ + "/" + std::string(name); }

    /// Appends one line to the record. A full disk costs a warning, not the job.
    void note(std::string_view event, QJsonObject fields) const;

private:
    std::string job_;
    std::string jobPath_;
    std::string path_;
    os::Descriptor record_;
};

} // namespace rankscope
