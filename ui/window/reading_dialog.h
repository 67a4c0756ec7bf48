#pragma once

#include "ui/viewer.h"

class QWidget;

namespace rankscope::ui {

/// Asks for what --rank-pattern, --binary, --source-root and --triage give. False if the user cancelled.
bool askHowToRead(QWidget* parent, ViewerOptions& options);

} // namespace rankscope::ui
