#include "ui/window/reading_dialog.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/plain_text.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace rankscope::ui {
namespace {

QString pathListText(const std::vector<std::string>& paths) {
    return toQString(joined(paths, "; "));
}

std::vector<std::string> pathsInField(const QLineEdit& field, const std::vector<std::string>& before) {
    // Left as it was, a list comes back whole even if a name holds the separator.
    if (field.text() == pathListText(before)) {
        return before;
    }
    std::vector<std::string> paths;
    for (const QString& part : field.text().split(u';')) {
        if (!part.trimmed().isEmpty()) {
            paths.push_back(part.trimmed().toStdString());
        }
    }
    return paths;
}

/// `browse` gives the field's next text.
QLineEdit* addReadingField(QFormLayout& form, const QString& name, const QString& text, const QString& help,
                           const std::function<QString(const QString&)>& browse = {}) {
    auto* field = new QLineEdit(text);
    field->setAccessibleName(name);
    field->setAccessibleDescription(help);
    if (browse) {
        QAction* action = field->addAction(iconOf(Glyph::Folder), QLineEdit::TrailingPosition);
        action->setText(QObject::tr("Browse"));
        QObject::connect(action, &QAction::triggered, field,
                         [field, browse] { field->setText(browse(field->text())); });
    }
    QLabel* hint = dimmed(makeLabel(help));
    hint->setWordWrap(false);
    hint->setMinimumWidth(hint->sizeHint().width());
    hint->setContentsMargins(2, 0, 0, 8);
    form.addRow(name, field);
    form.addRow(QString(), hint);
    return field;
}

} // namespace

bool askHowToRead(QWidget* parent, ViewerOptions& options) {
    const auto tr = [](const char* text) { return QObject::tr(text); };
    const auto appended = [](const QString& list, const QString& path) {
        return list.isEmpty() || path.isEmpty() ? QString(list + path) : QString(list + u"; "_s + path);
    };
    QDialog dialog(parent);
    dialog.setWindowTitle(tr("How to read this run"));
    auto* form = new QFormLayout(&dialog);
    form->setVerticalSpacing(3);
    const QLineEdit* pattern =
        addReadingField(*form, tr("Rank pattern"), toQString(options.load.rankPattern),
                        tr("Your site's file name or line label: %r is the rank, %h a host, %p a pid, * anything."));
    const QLineEdit* binaries = addReadingField(
        *form, tr("Binaries"), pathListText(options.load.binaries),
        tr("With debug information, to turn bare offsets into lines. Semicolons part several."),
        [&](const QString& list) { return appended(list, QFileDialog::getOpenFileName(&dialog, tr("Binary"))); });
    const QLineEdit* roots = addReadingField(
        *form, tr("Source folders"), pathListText(options.sourceRoots),
        tr("Searched before the run folder and its git work tree. Semicolons part several."),
        [&](const QString& list) { return appended(list, QFileDialog::getExistingDirectory(&dialog, tr("Sources"))); });
    const QLineEdit* triage = addReadingField(*form, tr("Triage file"), toQString(options.triagePath),
                                              tr("Empty for the nearest one in or above the run folder."));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Read again"), QDialogButtonBox::AcceptRole)->setProperty("primary", true);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    form->addRow(buttons);
    if (dialog.exec() != QDialog::Accepted) {
        return false;
    }
    options.load.rankPattern = pattern->text().toStdString();
    options.load.binaries = pathsInField(*binaries, options.load.binaries);
    options.sourceRoots = pathsInField(*roots, options.sourceRoots);
    options.triagePath = triage->text().trimmed().toStdString();
    return true;
}

} // namespace rankscope::ui
