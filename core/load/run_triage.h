#pragma once

#include "core/load/run_sources.h"
#include "core/triage/mark.h"
#include "core/triage/triage_file.h"

/// The triage file as one run sees it. All of these block, may be called from any thread, and throw a UserError that
/// names the file if it is damaged, of a newer version or cannot be written.
namespace rankscope {

/// The nearest triage file in or above the run folder; else where a new one belongs. Tell the user which it is.
std::string triagePathFor(const Run& run);

/// The file's states and notes for this run's issues, with those carried over from other runs. The file is replaced
/// on each write, so to notice another's change, watch its folder and call this again.
Marks readMarks(const std::string& path, const Run& run, RunSources& sources);

/// A part that is not given stays as it is.
struct MarkEdit {
    std::string issueId;
    std::optional<TriageState> state;
    std::optional<std::string> note;
};

/// What one write did.
struct TriageChange {
    std::vector<TriageEntry> removed;
    std::vector<TriageEntry> added;
};

/// Applies the edits to the file as it is now, so that nobody else's are lost.
TriageChange writeMarks(const std::string& path, const Run& run, RunSources& sources,
                        const std::vector<MarkEdit>& edits);
/// Takes a change back, except where somebody has edited the entry since. Undoing the result is a redo.
TriageChange undoMarks(const std::string& path, const TriageChange& change);

} // namespace rankscope
