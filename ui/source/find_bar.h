#pragma once

#include <QWidget>

class QLineEdit;

namespace rankscope::ui {

class CodeView;

/// Finds text in a view as it is typed, or goes to a line if the text is a colon and a number.
class FindBar : public QWidget {
    Q_OBJECT

public:
    explicit FindBar(CodeView& view);

    void startFinding();
    void startGoingToLine();
    void findNext(bool backwards);

protected:
    bool event(QEvent* event) override;

private:
    void search(bool backwards, bool again);

    CodeView& view_;
    QLineEdit* text_;
};

} // namespace rankscope::ui
