#pragma once

#include <QWidget>

class QSplitter;

namespace rankscope::ui {

class Inspection;
class IssueList;
class Placeholder;
class RankGrid;

/// The matrix: the issue list, the rank grid beside it, and their legend and controls.
class MatrixPanel : public QWidget {
    Q_OBJECT

public:
    explicit MatrixPanel(Inspection& inspection);

    IssueList& list() const { return *list_; }
    RankGrid& grid() const { return *grid_; }
    /// At which all rows show, up to a screenful.
    int comfortableHeight() const;
    /// With the rows that are scrolled out of sight, up to 300.
    QImage picture();

    QAction* const zoomIn;
    QAction* const zoomOut;
    QAction* const zoomToFit;
    QAction* const byClass;

Q_SIGNALS:
    void rowsOpened();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeFooter();
    void shareWidth();
    void explainIfEmpty();

    Inspection& inspection_;
    IssueList* list_;
    RankGrid* grid_;
    QSplitter* halves_;
    QWidget* body_ = new QWidget;
    QWidget* controls_ = new QWidget;
    Placeholder* placeholder_;
    bool sharedByUser_ = false;
};

} // namespace rankscope::ui
