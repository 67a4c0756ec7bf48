#pragma once

#include "core/analysis/run.h"
#include "core/triage/fingerprint.h"

#include <functional>

namespace rankscope {

struct SourceLine {
    std::string text;
    std::uint64_t fileHash = 0;
};

/// Nothing if the frame's source is not at hand.
using SourceLineLookup = std::function<std::optional<SourceLine>(const Frame&)>;

/// The fingerprints of the run's issues in these families (see familyOf), in the run's order.
std::vector<Fingerprint> fingerprintsOf(const Run& run, const std::function<bool(const std::string& family)>& wanted,
                                        const SourceLineLookup& lines);
std::string familyOf(const Issue& issue);

} // namespace rankscope
