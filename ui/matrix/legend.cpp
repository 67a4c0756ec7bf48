#include "ui/matrix/legend.h"

#include "ui/matrix/grid_painter.h"
#include "ui/widgets/plain_text.h"

#include <QPainter>

namespace rankscope::ui {

Legend::Legend() {
    setAccessibleName(tr("Legend"));
    setAccessibleDescription(tr("A cell counts one rank's reports. Its colour is the severity; deeper means more.\n"
                                "Where ranks are merged, a lower bar means that only some of them have the issue.\n"
                                "A dot: not reported. Two strokes: the log is cut off. Hatching: there is no log.\n"
                                "A filled rank number ended the job; a dashed one is a suspect."));
    setToolTip(plainTip(accessibleDescription()));
    setMinimumHeight(fontMetrics().height() + 4);
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(scaledFont(font(), 0.9));
    const int side = painter.fontMetrics().height();
    int x = 12;
    const auto add = [&](const QString& caption, int markWidth, const auto& paintMark) {
        const int end = x + markWidth + 4 + painter.fontMetrics().horizontalAdvance(caption);
        if (end <= width()) {
            paintMark(QRect(x, (height() - side) / 2, markWidth, side));
            painter.setPen(theme().dim);
            painter.drawText(QRect(x + markWidth + 4, 0, width(), height()), Qt::AlignVCenter, caption);
        }
        x = end + 11;
    };
    const auto addTone = [&](const QString& caption, Tone tone) {
        add(caption, side - 3, [&](const QRect& box) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(cellColour(tone, 10));
            painter.drawRoundedRect(box.adjusted(0, 1, 0, -2), 3, 3);
        });
    };
    const auto addSilence = [&](const QString& caption, LogState log) {
        add(caption, side, [&](const QRect& box) { paintSilence(painter, box, log); });
    };
    addTone(tr("fatal"), Tone::Fatal);
    addTone(tr("error"), Tone::Error);
    addTone(tr("warning"), Tone::Warning);
    addTone(tr("consequence, noise"), Tone::Neutral);
    addSilence(tr("clean"), LogState::Complete);
    addSilence(tr("cut off"), LogState::CutOff);
    addSilence(tr("no log"), LogState::None);
    add(tr("culprit"), side + 6, [&](const QRect& box) { paintFlag(painter, box, Blame::Culprit, u"n"_s); });
    add(tr("suspect"), side + 10, [&](const QRect& box) { paintFlag(painter, box, Blame::Suspect, u"n"_s); });
}

} // namespace rankscope::ui
