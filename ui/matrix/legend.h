#pragma once

#include <QWidget>

namespace rankscope::ui {

/// What the grid's marks mean, as far as there is room.
class Legend : public QWidget {
    Q_OBJECT

public:
    Legend();

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace rankscope::ui
