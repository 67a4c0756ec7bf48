#pragma once

#include "core/triage/fingerprint.h"

#include <optional>
#include <span>

namespace rankscope {

struct FaultMatch {
    std::optional<std::size_t> earlier; ///< The one that it is for certain.
    std::vector<std::size_t> possible;  ///< Else those that it might be.
};

/// For each of one run's faults, which earlier fault it is. The earlier ones may come from many runs.
/// `now` must hold whole families.
std::vector<FaultMatch> matchFaults(std::span<const Fingerprint> earlier, std::span<const Fingerprint> now);

} // namespace rankscope
