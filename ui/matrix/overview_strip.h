#pragma once

#include "ui/matrix/rank_grid.h"

namespace rankscope::ui {

/// All the columns in one line, with the current issue, the blamed ranks and the part that the grid shows.
class OverviewStrip : public QWidget {
    Q_OBJECT

public:
    OverviewStrip(Inspection& inspection, RankGrid& grid);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    Inspection& inspection_;
    RankGrid& grid_;
    GridData whole_;
};

} // namespace rankscope::ui
