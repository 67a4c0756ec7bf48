#pragma once

#include "core/model/issue.h"

namespace rankscope {

/// What Valgrind itself calls an error.
struct ValgrindNames {
    std::string xmlKind;
    /// The lines of a suppression between its name and its frames. Empty if it cannot be suppressed.
    std::vector<std::string> suppression;
};

/// Nothing for what is not one of Valgrind's errors, such as a fatal signal.
std::optional<ValgrindNames> valgrindNamesOf(const Issue& issue, std::string_view headline);

} // namespace rankscope
