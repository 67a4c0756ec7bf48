#pragma once

#include "ui/state/inspection.h"
#include "ui/widgets/parts.h"

namespace rankscope::ui {

/// What ended the job, how much was read, and the evidence, each piece a link to its line in a log.
class VerdictBanner : public QWidget {
    Q_OBJECT

public:
    explicit VerdictBanner(Inspection& inspection);

    QAction* const showEvidence;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void showVerdict();
    QWidget* makeEvidenceRow(const Evidence& evidence, const Run& run);

    Inspection& inspection_;
    Glyph glyph_ = Glyph::None;
    QLabel* verdict_ = makeLabel();
    QLabel* reading_ = makeLabel();
    QToolButton* toggle_ = makeTextButton({});
    QWidget* evidence_ = new QWidget;
    bool toggledByUser_ = false;
};

} // namespace rankscope::ui
