#pragma once

#include "ui/state/inspection.h"

#include <QWidget>

class QLineEdit;

namespace rankscope::ui {

/// The state and note of the selected issues.
class TriageBar : public QWidget {
    Q_OBJECT

public:
    explicit TriageBar(Inspection& inspection);

    /// One for each TriageState.
    const QList<QAction*>& stateActions() const { return states_; }
    void editNote();
    /// Keeps a note that is still being typed.
    void commitNote();

Q_SIGNALS:
    void noteEntered();

private:
    void showMarks();

    Inspection& inspection_;
    QList<QAction*> states_;
    QLineEdit* note_;
    std::vector<std::string> noteIds_; ///< Whom the text in the field belongs to.
};

} // namespace rankscope::ui
