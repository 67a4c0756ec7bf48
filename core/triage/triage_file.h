#pragma once

#include "core/model/vocabulary.h"
#include "core/triage/fingerprint.h"

#include <functional>

namespace rankscope {

inline constexpr std::string_view triageFileName = ".rankscope-triage.json";

struct TriageEntry {
    Fingerprint fault;
    TriageState state = TriageState::New;
    std::string note;

    bool operator==(const TriageEntry&) const = default;
};

/// Nothing if there is no such file. Throws a UserError for one that is damaged, unmerged or of a newer version.
std::vector<TriageEntry> readTriageFile(const std::string& path);
/// Reads, edits and atomically replaces the file, all under a lock. Throws a UserError and leaves it as it was.
void editTriageFile(const std::string& path, const std::function<void(std::vector<TriageEntry>&)>& edit);

} // namespace rankscope
