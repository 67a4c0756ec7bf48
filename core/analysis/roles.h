#pragma once

#include "core/analysis/run_tables.h"

#include <set>

namespace rankscope {

struct HitRole {
    Role role = Role::None;
    bool processDied = false; ///< Its process did not reach its end.
};

/// One for each hit. The hits must be ordered by process.
std::vector<HitRole> judgeRoles(const Run& run, std::span<const Hit> hits);

/// A time limit, a lack of memory, a node failure or a preemption, as a scheduler tells it.
bool isOutsideEvent(Tool tool, std::string_view kind);

/// Whether a launcher's line gives the exit code that one of these checkers sets when it has found something.
bool isCheckersExitCode(const Run& run, const Report& report, const std::set<Tool>& checkers);

} // namespace rankscope
