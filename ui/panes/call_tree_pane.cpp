#include "ui/panes/call_tree_pane.h"

#include "ui/panes/stack_rows.h"

namespace rankscope::ui {

CallTreePane::CallTreePane(Inspection& inspection) : Pane(inspection) {
    stackUp(this, {placeholder_}, placeholder_);
    setFocusProxy(tree_);
    connect(&inspection, &Inspection::shownChanged, this, &CallTreePane::invalidate);
    connect(tree_, &Outline::chosen, this, [this](const OutlineRow& row) {
        if (row.frame) {
            Q_EMIT inspection_.frameWanted(row.frame->frame, {});
        } else {
            inspection_.select(row.issueId);
        }
    });
}

void CallTreePane::refresh() {
    const ShownPointer shown = inspection_.shown();
    if (built_ && shown->hasRowsOf(*built_) && shown->byRank == built_->byRank) {
        return;
    }
    work_.start([shown] { return rowsOfCallTree(callTree(*shown->view.run, shown->view.issues), *shown); },
                [this, shown](std::vector<OutlineRow> rows) {
                    built_ = shown;
                    if (rows.empty()) {
                        placeholder_->explain(tr("No call tree"),
                                              tr("No issue in the list has a frame in the program's own code."));
                    } else {
                        tree_->setRows(std::move(rows));
                        placeholder_->showContent();
                    }
                });
}

} // namespace rankscope::ui
