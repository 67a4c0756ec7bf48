#include "ui/look/flat_style.h"

#include "ui/look/theme.h"

#include <QPainter>
#include <QStyleOption>
#include <QTreeView>

namespace rankscope::ui {

FlatStyle::FlatStyle() : QProxyStyle(QStringLiteral("Fusion")) {}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    if (element == PE_IndicatorCheckBox) {
        // Fusion's own has no outline on a dark palette.
        const bool on = option->state.testFlag(State_On);
        const QColor mark = option->state.testFlag(State_Enabled) ? theme().accent : theme().faint;
        const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(on ? mark : theme().faint);
        painter->setBrush(on ? mark : theme().base);
        painter->drawRoundedRect(box, 3, 3);
        if (on) {
            painter->setPen(QPen(readableOn(mark), 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter->drawPolyline(QPolygonF({{-3, 0.3}, {-0.9, 2.5}, {3.2, -2.4}}).translated(box.center()));
        }
        painter->restore();
    } else if (element == PE_FrameFocusRect && qobject_cast<const QTreeView*>(option->styleObject) != nullptr) {
        painter->fillRect(0, option->rect.top(), 3, option->rect.height(), theme().accent);
    } else {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const {
    return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
}

} // namespace rankscope::ui
