#include "ui/panes/triage_bar.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/plain_text.h"

#include <QAction>
#include <QBoxLayout>
#include <QLineEdit>
#include <QToolButton>

namespace rankscope::ui {

TriageBar::TriageBar(Inspection& inspection) : inspection_(inspection), note_(new QLineEdit) {
    const auto [bar, layout] = makeBar();
    layout->setSpacing(1);
    for (std::size_t i = 0; i < triageStateNames.size(); ++i) {
        auto* action = new QAction(spelledOut(triageStateNames.at(i)), this);
        action->setCheckable(true);
        action->setShortcut(Qt::Key_1 + static_cast<int>(i));
        action->setToolTip(tr("Mark as %1 (key %2)").arg(action->text().toLower()).arg(i + 1));
        connect(action, &QAction::triggered, this, [this, i] {
            commitNote();
            inspection_.markSelected(static_cast<TriageState>(i), std::nullopt);
            showMarks();
        });
        QToolButton* button = makeTextButton({});
        button->setDefaultAction(action);
        layout->addWidget(button);
        states_ << action;
    }
    note_->setAccessibleName(tr("Note"));
    note_->setMaxLength(1 << 20);
    layout->addSpacing(6);
    layout->addWidget(note_, 1);
    stackUp(this, {makeRule(), bar}, bar);

    connect(note_, &QLineEdit::editingFinished, this, &TriageBar::commitNote);
    connect(note_, &QLineEdit::returnPressed, this, &TriageBar::noteEntered);
    connect(&inspection, &Inspection::selectionChanged, this, &TriageBar::showMarks);
    connect(&inspection.triage(), &TriageKeeper::changed, this, &TriageBar::showMarks);
}

void TriageBar::editNote() {
    note_->setFocus();
    note_->selectAll();
}

void TriageBar::commitNote() {
    if (!note_->isModified()) {
        return;
    }
    note_->setModified(false);
    std::vector<MarkEdit> edits;
    edits.reserve(noteIds_.size());
    for (const std::string& id : noteIds_) {
        edits.push_back({.issueId = id, .note = note_->text().toStdString()});
    }
    inspection_.triage().edit(std::move(edits));
}

void TriageBar::showMarks() {
    const std::vector<std::string>& ids = inspection_.selectedIds();
    if (ids != noteIds_) {
        commitNote();
        noteIds_ = ids;
    }
    std::set<TriageState> states;
    std::set<std::string> notes;
    const Marks& marks = inspection_.opened().marks;
    for (const std::string& id : ids) {
        const Mark mark = marks.contains(id) ? marks.at(id) : Mark();
        states.insert(mark.state);
        notes.insert(mark.note);
    }
    for (qsizetype i = 0; i < states_.size(); ++i) {
        states_[i]->setEnabled(!ids.empty());
        states_[i]->setChecked(states == std::set{static_cast<TriageState>(i)});
    }
    note_->setEnabled(!ids.empty());
    note_->setPlaceholderText(notes.size() > 1 ? tr("Several notes; type to replace them") : tr("Add a note (F2)"));
    if (const QString note = notes.size() == 1 ? toQString(*notes.begin()) : QString();
        !note_->isModified() && note != note_->text()) {
        note_->setText(note);
        note_->setCursorPosition(0);
    }
}

} // namespace rankscope::ui
