#pragma once

#include "core/model/vocabulary.h"

#include <map>
#include <string>

namespace rankscope {

/// What was decided about an issue.
struct Mark {
    TriageState state = TriageState::New;
    std::string note;
    bool regression = false; ///< It was marked fixed in another run, and is back.
    std::string remark;      ///< How it was carried over, or why it was not.

    bool operator==(const Mark&) const = default;
};

/// By issue id.
using Marks = std::map<std::string, Mark>;

} // namespace rankscope
