#include "ui/panes/pane.h"

namespace rankscope::ui {

Pane::Pane(Inspection& inspection) : inspection_(inspection) {
    connect(&inspection, &Inspection::runClosed, this, &Pane::invalidate);
}

void Pane::invalidate() {
    stale_ = true;
    work_.abandon();
    QMetaObject::invokeMethod(this, &Pane::refreshIfStale, Qt::QueuedConnection);
}

void Pane::showEvent(QShowEvent* /*event*/) {
    refreshIfStale();
}

void Pane::refreshIfStale() {
    if (stale_ && isVisible() && inspection_.shown()) {
        stale_ = false;
        refresh();
    }
}

} // namespace rankscope::ui
