#pragma once

#include <QProxyStyle>

namespace rankscope::ui {

/// Fusion, which takes any palette and is on every system, with the parts that a style sheet cannot draw.
class FlatStyle : public QProxyStyle {
public:
    FlatStyle();

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override;
};

} // namespace rankscope::ui
