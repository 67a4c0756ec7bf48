#pragma once

#include "ui/state/inspection.h"

#include <QWidget>

namespace rankscope::ui {

/// A view of the inspection that does no work while it is hidden.
class Pane : public QWidget {
    Q_OBJECT

public:
    explicit Pane(Inspection& inspection);

protected:
    /// Calls refresh soon, or when the pane is next shown. A burst of changes makes one call.
    void invalidate();
    /// Only called while there is a run.
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

    const RunPointer& run() const { return inspection_.shown()->view.run; }

    Inspection& inspection_;
    Background work_;

private:
    void refreshIfStale();

    bool stale_ = true;
};

} // namespace rankscope::ui
