#pragma once

#include "core/load/run_sources.h"
#include "ui/viewer.h"

namespace rankscope::ui {

/// A run as it was loaded, with what belongs to it.
struct OpenRun {
    ViewerOptions options;
    RunPointer run;
    std::shared_ptr<RunSources> sources;
    std::string triagePath;
    Marks marks;
};

} // namespace rankscope::ui
