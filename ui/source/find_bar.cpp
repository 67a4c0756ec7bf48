#include "ui/source/find_bar.h"

#include "ui/widgets/code_view.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plain_text.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

namespace rankscope::ui {

FindBar::FindBar(CodeView& view) : view_(view), text_(new QLineEdit) {
    text_->setAccessibleName(tr("Find in source"));
    text_->setPlaceholderText(tr("Find in this file, or :87 to go to a line"));
    const auto [bar, layout] = makeBar();
    layout->addWidget(text_, 1);
    const auto add = [this, row = layout](Glyph glyph, const QString& name, const auto& act) {
        QToolButton* button = makeIconButton(glyph, name);
        connect(button, &QToolButton::clicked, this, act);
        row->addWidget(button);
    };
    add(Glyph::Up, tr("Find previous"), [this] { findNext(true); });
    add(Glyph::Down, tr("Find next"), [this] { findNext(false); });
    add(Glyph::Close, tr("Close the find bar"), [this] { hide(); });
    stackUp(this, {makeRule(), bar}, bar);
    hide();
    connect(text_, &QLineEdit::textEdited, this, [this] { search(false, false); });
}

void FindBar::startFinding() {
    show();
    text_->setFocus();
    text_->selectAll();
}

void FindBar::startGoingToLine() {
    startFinding();
    text_->setText(u":"_s);
}

void FindBar::findNext(bool backwards) {
    if (text_->text().isEmpty()) {
        startFinding();
    } else {
        search(backwards, true);
    }
}

void FindBar::search(bool backwards, bool again) {
    const QString text = text_->text();
    bool found = text.isEmpty() || text == u":";
    if (const int line = text.startsWith(u':') ? text.mid(1).toInt() : 0; line > 0) {
        view_.scrollToRow(line - 1);
        found = line <= view_.blockCount();
    } else if (!found) {
        const auto direction = backwards ? QTextDocument::FindBackward : QTextDocument::FindFlags();
        const QTextDocument& document = *view_.document();
        const QTextCursor from = view_.textCursor();
        QTextCursor match = document.find(
            text, again && !backwards ? from.selectionEnd() : from.selectionStart() - (again ? 1 : 0), direction);
        if (match.isNull()) {
            match = document.find(text, backwards ? document.characterCount() - 1 : 0, direction);
        }
        found = !match.isNull();
        if (found) {
            view_.setTextCursor(match);
        }
    }
    setStyleFlag(text_, "wrong", !found);
}

bool FindBar::event(QEvent* event) {
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) {
        return QWidget::event(event);
    }
    const auto* key = static_cast<QKeyEvent*>(event);
    const bool enter = key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter;
    if (!enter && key->key() != Qt::Key_Escape) {
        return QWidget::event(event);
    }
    event->accept();
    if (event->type() == QEvent::ShortcutOverride) {
        return true;
    }
    if (enter && !text_->text().startsWith(u':')) {
        findNext(key->modifiers().testFlag(Qt::ShiftModifier));
    } else {
        view_.setFocus();
        hide();
    }
    return true;
}

} // namespace rankscope::ui
