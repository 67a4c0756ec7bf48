#pragma once

#include "ui/widgets/parts.h"

#include <QStackedWidget>

namespace rankscope::ui {

/// Shows its content, or else why there is none and what to do about it.
class Placeholder : public QStackedWidget {
    Q_OBJECT

public:
    explicit Placeholder(QWidget* content);

    void showContent();
    void explain(const QString& title, const QString& reason = {}, const std::vector<Offer>& offers = {},
                 Glyph glyph = Glyph::None);
    /// The title and the reason; empty while the content shows.
    QString explanation() const;

private:
    GlyphLabel* glyph_ = new GlyphLabel(36);
    QLabel* title_ = makeLabel();
    QLabel* reason_ = makeLabel();
    QBoxLayout* offers_;
};

} // namespace rankscope::ui
