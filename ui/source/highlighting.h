#pragma once

#include "core/source/highlighter.h"

namespace rankscope::ui {

/// KSyntaxHighlighting: the library where it is linked, else its own program. Blocks; for any thread.
Highlighting highlightSource(const std::string& fileName, const std::string& text, SourceTheme theme);

} // namespace rankscope::ui
