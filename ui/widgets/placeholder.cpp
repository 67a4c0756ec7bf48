#include "ui/widgets/placeholder.h"

#include "ui/look/theme.h"
#include "ui/widgets/plain_text.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollArea>

namespace rankscope::ui {

Placeholder::Placeholder(QWidget* content) : offers_(new QHBoxLayout) {
    title_->setFont(scaledFont(font(), 1.1, QFont::Bold));
    title_->setAlignment(Qt::AlignCenter);
    dimmed(reason_)->setAlignment(Qt::AlignCenter);

    auto* page = new QWidget;
    page->setProperty("page", true);
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(36, 10, 36, 10);
    layout->setSpacing(8);
    layout->addStretch(3);
    layout->addWidget(glyph_, 0, Qt::AlignHCenter);
    layout->addWidget(title_);
    layout->addWidget(reason_);
    layout->addSpacing(4);
    layout->addLayout(offers_);
    layout->addStretch(4);

    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(page);
    addWidget(content);
    addWidget(scroller);
    setFocusProxy(content);
}

void Placeholder::showContent() {
    setCurrentIndex(0);
}

void Placeholder::explain(const QString& title, const QString& reason, const std::vector<Offer>& offers, Glyph glyph) {
    glyph_->setGlyph(glyph);
    glyph_->setVisible(glyph != Glyph::None);
    title_->setText(title);
    reason_->setText(reason);
    reason_->setVisible(!reason.isEmpty());

    clearLayout(offers_);
    offers_->setDirection(offers.size() > 2 ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    offers_->addStretch();
    for (const Offer& offer : offers) {
        auto* button = new QPushButton(plainCaption(offer.caption));
        connect(button, &QPushButton::clicked, this, offer.act);
        offers_->addWidget(button, 0, Qt::AlignHCenter);
    }
    offers_->addStretch();
    setCurrentIndex(1);
}

QString Placeholder::explanation() const {
    return currentIndex() == 0 ? QString() : title_->text() + u'\n' + reason_->text();
}

} // namespace rankscope::ui
