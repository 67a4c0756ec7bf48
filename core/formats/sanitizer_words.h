#pragma once

#include "core/model/vocabulary.h"

namespace rankscope {

/// What a sanitizer's headline says.
struct SanitizerFault {
    std::string_view type; ///< As its SUMMARY line names it.
    std::string_view kind;
    std::int32_t signal = 0;
};

/// From the text after "AddressSanitizer: ". A bad access has the kind unknownAccess until its direction is read.
SanitizerFault sanitizerFaultOf(std::string_view headline);
inline constexpr std::string_view unknownAccess = "invalid-access";
/// From the text after "runtime error: ".
std::string_view undefinedBehaviourKindOf(std::string_view message);

/// A line within a report.
struct SanitizerPhrase {
    std::string_view marker;
    bool message = false; ///< It is one of the report's messages.
    /// What the stack that follows it shows, if one does.
    std::optional<StackUse> use;
    std::string_view caption;
};

const SanitizerPhrase* sanitizerPhraseIn(std::string_view line);

} // namespace rankscope
