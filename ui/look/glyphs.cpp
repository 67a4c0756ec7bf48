#include "ui/look/glyphs.h"

#include "ui/look/theme.h"
#include "ui/widgets/plain_text.h"

#include <QIconEngine>
#include <QPainter>

namespace rankscope::ui {
namespace {

// Shapes are drawn on a square of 16 by 16.

void strokeThrough(QPainter& painter, std::initializer_list<QPointF> points) {
    painter.drawPolyline(points.begin(), static_cast<int>(points.size()));
}

void paintGlyphBody(QPainter& painter, Glyph glyph) {
    if (glyph == Glyph::Fatal) {
        painter.drawPolygon(QPolygonF(
            {{5.4, 1.7}, {10.6, 1.7}, {14.3, 5.4}, {14.3, 10.6}, {10.6, 14.3}, {5.4, 14.3}, {1.7, 10.6}, {1.7, 5.4}}));
    } else if (glyph == Glyph::Warning) {
        painter.drawPolygon(QPolygonF({{8, 2}, {14.5, 13.6}, {1.5, 13.6}}));
    } else {
        painter.drawEllipse(QPointF(8, 8), 6.3, 6.3);
    }
}

void paintGlyphStrokes(QPainter& painter, Glyph glyph) {
    switch (glyph) {
    case Glyph::None:
        break;
    case Glyph::Fatal:
        strokeThrough(painter, {{5.6, 5.6}, {10.4, 10.4}});
        strokeThrough(painter, {{10.4, 5.6}, {5.6, 10.4}});
        break;
    case Glyph::Error:
        strokeThrough(painter, {{8, 4.5}, {8, 8.6}});
        painter.drawPoint(QPointF(8, 11.4));
        break;
    case Glyph::Warning:
        strokeThrough(painter, {{8, 6}, {8, 9.2}});
        painter.drawPoint(QPointF(8, 11.9));
        break;
    case Glyph::Follows:
        strokeThrough(painter, {{4.6, 8}, {11, 8}});
        strokeThrough(painter, {{8.4, 5.2}, {11.2, 8}, {8.4, 10.8}});
        break;
    case Glyph::Good:
        strokeThrough(painter, {{4.9, 8.2}, {7.1, 10.4}, {11.1, 5.8}});
        break;
    case Glyph::Unknown:
        painter.drawArc(QRectF(5.9, 4.1, 4.2, 4.2), -90 * 16, 260 * 16);
        strokeThrough(painter, {{8, 8.3}, {8, 9}});
        painter.drawPoint(QPointF(8, 11.6));
        break;
    case Glyph::Paused:
        strokeThrough(painter, {{6.3, 5.3}, {6.3, 10.7}});
        strokeThrough(painter, {{9.7, 5.3}, {9.7, 10.7}});
        break;
    case Glyph::Info:
        painter.drawPoint(QPointF(8, 4.7));
        strokeThrough(painter, {{8, 7.4}, {8, 11.5}});
        break;
    case Glyph::Folder:
        painter.drawPolygon(QPolygonF({{1.5, 3.5}, {6, 3.5}, {7.5, 5.5}, {14.5, 5.5}, {14.5, 13.5}, {1.5, 13.5}}));
        break;
    case Glyph::Reload:
        painter.drawArc(QRectF(2.8, 2.8, 10.4, 10.4), 35 * 16, 305 * 16);
        strokeThrough(painter, {{13, 2}, {13, 5.5}, {9.5, 5.5}});
        break;
    case Glyph::Export:
        strokeThrough(painter, {{2.5, 9.5}, {2.5, 13.5}, {13.5, 13.5}, {13.5, 9.5}});
        strokeThrough(painter, {{8, 10}, {8, 2.5}});
        strokeThrough(painter, {{5, 5.3}, {8, 2.3}, {11, 5.3}});
        break;
    case Glyph::Search:
        painter.drawEllipse(QPointF(7, 7), 4.2, 4.2);
        strokeThrough(painter, {{10.2, 10.2}, {13.5, 13.5}});
        break;
    case Glyph::Close:
        strokeThrough(painter, {{4.5, 4.5}, {11.5, 11.5}});
        strokeThrough(painter, {{11.5, 4.5}, {4.5, 11.5}});
        break;
    case Glyph::Left:
        strokeThrough(painter, {{10, 3.5}, {5.5, 8}, {10, 12.5}});
        break;
    case Glyph::Right:
        strokeThrough(painter, {{6, 3.5}, {10.5, 8}, {6, 12.5}});
        break;
    case Glyph::Up:
        strokeThrough(painter, {{3.5, 10}, {8, 5.5}, {12.5, 10}});
        break;
    case Glyph::Down:
        strokeThrough(painter, {{3.5, 6}, {8, 10.5}, {12.5, 6}});
        break;
    case Glyph::Plus:
        strokeThrough(painter, {{8.5, 4}, {8.5, 13}});
        [[fallthrough]];
    case Glyph::Minus:
        strokeThrough(painter, {{4, 8.5}, {13, 8.5}});
        break;
    case Glyph::Fit:
        strokeThrough(painter, {{2.5, 8.5}, {13.5, 8.5}});
        strokeThrough(painter, {{5, 5.5}, {2, 8.5}, {5, 11.5}});
        strokeThrough(painter, {{11, 5.5}, {14, 8.5}, {11, 11.5}});
        break;
    case Glyph::Edit:
        painter.drawPolygon(QPolygonF({{2.5, 13.5}, {3.2, 10.2}, {10.8, 2.6}, {13.4, 5.2}, {5.8, 12.8}}));
        break;
    case Glyph::Copy:
        painter.drawRoundedRect(QRectF(5.5, 5.5, 8, 8), 1.5, 1.5);
        strokeThrough(painter, {{2.5, 10.5}, {2.5, 2.5}, {10.5, 2.5}});
        break;
    }
}

class GlyphEngine : public QIconEngine {
public:
    explicit GlyphEngine(Glyph glyph) : glyph_(glyph) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        paintGlyph(*painter, rect, glyph_, mode == QIcon::Disabled ? theme().faint : colourOf(glyph_));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    QIconEngine* clone() const override { return new GlyphEngine(glyph_); }

private:
    Glyph glyph_;
};

} // namespace

void paintGlyph(QPainter& painter, const QRectF& box, Glyph glyph, const QColor& colour) {
    if (glyph == Glyph::None) {
        return;
    }
    const qreal side = std::min(box.width(), box.height());
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(box.center() - QPointF(side / 2, side / 2));
    painter.scale(side / 16, side / 16);
    QPen pen(colour, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    if (glyph <= Glyph::Info) {
        painter.setPen(pen);
        painter.setBrush(colour);
        paintGlyphBody(painter, glyph);
        pen.setColor(theme().base);
        pen.setWidthF(1.7);
    }
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    paintGlyphStrokes(painter, glyph);
    painter.restore();
}

QColor colourOf(Glyph glyph) {
    switch (glyph) {
    case Glyph::Fatal:
    case Glyph::Paused:
        return theme().fatal;
    case Glyph::Error:
    case Glyph::Unknown:
        return theme().error;
    case Glyph::Warning:
        return theme().warning;
    case Glyph::Good:
        return theme().good;
    case Glyph::Info:
        return theme().accent;
    default:
        return theme().dim;
    }
}

QIcon iconOf(Glyph glyph) {
    return glyph == Glyph::None ? QIcon() : QIcon(new GlyphEngine(glyph));
}

Glyph glyphOf(const Issue& issue) {
    if (issue.role == Role::Consequence) {
        return Glyph::Follows;
    }
    if (issue.kind == kinds::waiting || issue.kind == kinds::breakpoint) {
        return Glyph::Paused;
    }
    if (toneOf(issue) == Tone::Fatal || issue.severity == Severity::Fatal) {
        return Glyph::Fatal;
    }
    return issue.severity == Severity::Error ? Glyph::Error : Glyph::Warning;
}

Glyph glyphOf(Outcome outcome) {
    switch (outcome) {
    case Outcome::NoDiagnostics:
        return Glyph::Info;
    case Outcome::Clean:
        return Glyph::Good;
    case Outcome::Errors:
        return Glyph::Error;
    case Outcome::Unclear:
        return Glyph::Unknown;
    case Outcome::Hung:
        return Glyph::Paused;
    case Outcome::Stopped:
    case Outcome::Failed:
        break;
    }
    return Glyph::Fatal;
}

QIcon applicationIcon() {
    QIcon icon;
    for (const int size : {16, 32, 48, 64, 128, 256}) {
        icon.addFile(u":/icons/org.rankscope.Rankscope-%1.png"_s.arg(size), QSize(size, size));
    }
    return icon;
}

} // namespace rankscope::ui
