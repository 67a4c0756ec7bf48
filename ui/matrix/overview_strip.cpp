#include "ui/matrix/overview_strip.h"

#include "ui/state/inspection.h"

#include <QMouseEvent>
#include <QPainter>

namespace rankscope::ui {

OverviewStrip::OverviewStrip(Inspection& inspection, RankGrid& grid) : inspection_(inspection), grid_(grid) {
    setAccessibleName(tr("Overview of all ranks"));
    setToolTip(tr("All ranks. Click or drag to move the matrix."));
    setFixedHeight(16);
    setMinimumWidth(60);
    connect(&grid, &RankGrid::scaleChanged, this, qOverload<>(&QWidget::update));
    connect(&inspection, &Inspection::issueChanged, this, qOverload<>(&QWidget::update));
    connect(&inspection, &Inspection::shownChanged, this, [this] { whole_.setShown(inspection_.shown()); });
}

void OverviewStrip::paintEvent(QPaintEvent* /*event*/) {
    const ColumnScale& shown = grid_.gridData().scale;
    if (whole_.empty() || !inspection_.shown() || (!shown.zoomed() && shown.perBucket() == 1)) {
        return;
    }
    ColumnScale& scale = whole_.scale;
    scale.setExtent(shown.columns(), width(), width());
    QPainter painter(this);
    painter.fillRect(rect(), theme().tint(theme().text, 0.06));

    const Issue* issue = inspection_.issue() == nullptr ? nullptr : inspection_.shown()->find(inspection_.issue()->id);
    const std::vector<RankColumn>& buckets = whole_.buckets();
    for (std::uint32_t i = 0; i < buckets.size(); ++i) {
        const int left = qRound(scale.xOf(1.0 * i * scale.perBucket()));
        const int span = qRound(scale.xOf((i + 1.0) * scale.perBucket())) - left;
        if (buckets[i].blame != Blame::None) {
            painter.fillRect(left, 0, span, height(), theme().fatal);
        } else if (issue != nullptr && whole_.cells({issue})[i].processes > 0) {
            painter.fillRect(left, 5, span, height() - 10, theme().colourOf(toneOf(*issue)));
        }
    }
    QRectF window(QPointF(scale.xOf(shown.positionAt(0)), 1),
                  QPointF(scale.xOf(shown.positionAt(grid_.width())), height() - 1));
    const qreal growth = std::max(0.0, 4 - window.width() / 2);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(shown.zoomed() ? theme().accent : theme().line, 2));
    painter.drawRoundedRect(window.adjusted(-growth, 0, growth, 0) & QRectF(rect().adjusted(1, 1, -1, -1)), 2, 2);
}

void OverviewStrip::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event) {
    grid_.centreOn(event->position().x() / width() * grid_.gridData().scale.columns());
}

} // namespace rankscope::ui
