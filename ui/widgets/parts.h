#pragma once

#include "ui/look/glyphs.h"

#include <QLabel>

#include <functional>

class QBoxLayout;
class QToolButton;
class QTreeView;

/// The small parts that every pane is built from.
namespace rankscope::ui {

/// Wider than the glyph, which leaves a gap before the text.
inline constexpr QSize glyphBesideText(22, 16);

/// A way out that a message offers.
struct Offer {
    QString caption;
    std::function<void()> act;
};

/// One line of plain text that gives way with an ellipsis, and is then whole in its tooltip.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(Qt::TextElideMode mode = Qt::ElideRight);
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode mode_;
};

class GlyphLabel : public QWidget {
public:
    explicit GlyphLabel(int side);
    void setGlyph(Glyph glyph);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Glyph glyph_ = Glyph::None;
};

/// Plain text that wraps and can be copied.
QLabel* makeLabel(const QString& text = {});
QLabel* dimmed(QLabel* label);
/// With a glyph alone, `name` is its tooltip and accessible name.
QToolButton* makeIconButton(Glyph glyph, const QString& name);
QToolButton* makeTextButton(const QString& caption, Glyph glyph = Glyph::None);
QToolButton* makeLinkButton(const QString& caption);
QWidget* makeRule();
/// A strip in the window's own colour, and the layout to fill it with.
std::pair<QWidget*, QBoxLayout*> makeBar();
/// Lays parts out from top to bottom with no gaps. `stretched` takes the spare room.
QBoxLayout* stackUp(QWidget* parent, std::initializer_list<QWidget*> parts, QWidget* stretched);
void prepareTree(QTreeView* tree, const QString& name);
/// Sets a property that the style sheet selects by.
void setStyleFlag(QWidget* widget, const char* name, bool on);
/// Deletes a layout's widgets, safely even from within one's own click.
void clearLayout(QLayout* layout);
void copyText(const QString& text);

} // namespace rankscope::ui
