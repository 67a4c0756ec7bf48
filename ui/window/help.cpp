#include "ui/window/help.h"

#include "ui/widgets/outline.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plain_text.h"

#include <QDialog>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>

namespace rankscope::ui {
namespace {

void addShortcutRows(const QMenu& menu, OutlineRow& group, const QString& prefix = {}) {
    for (const QAction* action : menu.actions()) {
        if (action->menu() != nullptr) {
            addShortcutRows(*action->menu(), group, action->iconText() + u" › "_s);
        } else if (!action->shortcut().isEmpty()) {
            const QString keys = QKeySequence::listToString(action->shortcuts(), QKeySequence::NativeText);
            group.children.push_back({.cells = {{prefix + action->text().remove(u'&')}, {keys, {.dim = true}}}});
        }
    }
}

} // namespace

void showKeys(QMainWindow& window) {
    const auto tr = [](const char* text) { return QObject::tr(text); };
    std::vector<OutlineRow> groups{{.cells = {{tr("In the matrix"), {.strong = true}}}}};
    for (const auto& [what, how] :
         {std::pair("Narrow the stack and log to a rank", "Click a cell; Enter"),
          std::pair("A rank's story", "Click its number; Shift+Enter"),
          std::pair("Filter to ranks", "Drag over their numbers"), std::pair("Zoom", "Ctrl+wheel; double-click"),
          std::pair("Pan", "Drag; Shift+wheel"), std::pair("Select several issues", "Ctrl+click; Shift+arrows")}) {
        groups.front().children.push_back({.cells = {{tr(what)}, {tr(how), {.dim = true}}}});
    }
    for (const QAction* menu : window.menuBar()->actions()) {
        addShortcutRows(*menu->menu(),
                        groups.emplace_back(OutlineRow{.cells = {{menu->iconText(), {.strong = true}}}}));
    }
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Keys and mouse"));
    auto* list = new Outline(dialog->windowTitle(), 2);
    stackUp(dialog, {list}, list);
    list->setRows(std::move(groups));
    dialog->resize(36 * window.fontMetrics().height(), window.height() * 4 / 5);
    dialog->show();
}

void showAbout(QMainWindow& window) {
    QMessageBox::about(&window, QObject::tr("About rankscope"),
                       QObject::tr("rankscope %1, with Qt %2\nA viewer for the diagnostics of MPI jobs. MIT licence.")
                           .arg(QStringLiteral(RANKSCOPE_VERSION), toQString(qVersion())));
}

} // namespace rankscope::ui
