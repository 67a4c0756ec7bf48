#pragma once

#include "ui/panes/pane.h"
#include "ui/widgets/outline.h"
#include "ui/widgets/placeholder.h"

namespace rankscope::ui {

/// Where in the program all the shown issues lie, from `main` down.
class CallTreePane : public Pane {
    Q_OBJECT

public:
    explicit CallTreePane(Inspection& inspection);

private:
    void refresh() override;

    Outline* tree_ = new Outline(tr("Call tree"), 3);
    Placeholder* placeholder_ = new Placeholder(tree_);
    ShownPointer built_;
};

} // namespace rankscope::ui
