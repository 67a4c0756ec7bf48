#pragma once

#include "ui/panes/pane.h"
#include "ui/widgets/placeholder.h"

class QTextBrowser;

namespace rankscope::ui {

/// The current issue in words: what the tool said, what to do, and how its ranks are known.
class DetailsPane : public Pane {
    Q_OBJECT

public:
    explicit DetailsPane(Inspection& inspection);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh() override;

    QTextBrowser* text_;
    Placeholder* placeholder_;
};

} // namespace rankscope::ui
