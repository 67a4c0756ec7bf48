#include "ui/widgets/notice_list.h"

#include "ui/look/theme.h"
#include "ui/widgets/plain_text.h"

#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace rankscope::ui {
namespace {

class NoticeStrip : public QWidget {
public:
    explicit NoticeStrip(Glyph glyph) : glyph_(glyph) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), theme().tint(colourOf(glyph_), glyph_ == Glyph::Info ? 0.05 : 0.12));
        painter.fillRect(0, height() - 1, width(), 1, theme().line);
        paintGlyph(painter, QRect(20, (height() - 16) / 2, 16, 16), glyph_, colourOf(glyph_));
    }

private:
    Glyph glyph_;
};

/// Core's errors are worded to follow a program's name. A first word that may be a file's name is left alone.
QString asSentence(const QString& text) {
    const QString word = text.section(u' ', 0, 0);
    const bool plain = std::all_of(word.begin(), word.end(), [](QChar letter) { return letter.isLetter(); });
    return plain ? text.left(1).toUpper() + text.mid(1) : text;
}

} // namespace

NoticeList::NoticeList() {
    stackUp(this, {}, nullptr);
}

void NoticeList::post(const QString& key, Glyph glyph, const QString& text, const std::vector<Offer>& offers) {
    withdraw(key);
    auto* strip = new NoticeStrip(glyph);
    strip->setAccessibleName(text);
    auto* row = new QHBoxLayout(strip);
    row->setContentsMargins(54, 3, 6, 4);
    QLabel* label = makeLabel();
    label->setTextFormat(Qt::RichText);
    label->setText(escapedWithCode(asSentence(text).toStdString()));
    row->addWidget(label, 1);
    for (const Offer& offer : offers) {
        QToolButton* button = makeLinkButton(offer.caption);
        connect(button, &QToolButton::clicked, this, offer.act);
        row->addWidget(button);
    }
    QToolButton* close = makeIconButton(Glyph::Close, tr("Close this notice"));
    connect(close, &QToolButton::clicked, this, [this, key] { withdraw(key); });
    row->addWidget(close);
    layout()->addWidget(strip);
    notices_[key] = strip;
}

void NoticeList::withdraw(const QString& key) {
    if (const auto notice = notices_.extract(key)) {
        notice.mapped()->hide();
        notice.mapped()->deleteLater();
    }
}

void NoticeList::withdrawAll() {
    clearLayout(layout());
    notices_.clear();
}

QStringList NoticeList::texts() const {
    QStringList result;
    for (const auto& [key, strip] : notices_) {
        result << strip->accessibleName();
    }
    return result;
}

} // namespace rankscope::ui
