#include "ui/source/editor.h"

#include "ui/widgets/plain_text.h"

#include <QInputDialog>
#include <QProcess>

namespace rankscope::ui {

QStringList editorCommandLine(const QString& commandTemplate, const QString& file, int line) {
    QStringList arguments = QProcess::splitCommand(commandTemplate);
    // The file goes in last, so that a "%l" in its name is left alone.
    arguments.replaceInStrings(u"%l"_s, QString::number(line));
    if (!arguments.isEmpty() && !commandTemplate.contains(u"%f")) {
        return arguments << file;
    }
    return arguments.replaceInStrings(u"%f"_s, file);
}

bool askForEditor(QWidget* parent, QString& commandTemplate) {
    QStringList choices{commandTemplate,
                        u"code --goto %f:%l"_s,
                        u"kate --line %l %f"_s,
                        u"qtcreator -client %f:%l"_s,
                        u"emacsclient -n +%l %f"_s,
                        u"gvim +%l %f"_s,
                        u"xterm -e vi +%l %f"_s};
    choices.removeAll(QString());
    choices.removeDuplicates();
    bool accepted = false;
    const QString answer = QInputDialog::getItem(parent, QObject::tr("Editor"),
                                                 QObject::tr("The command that opens a file (%f) at a line (%l):"),
                                                 choices, 0, true, &accepted);
    if (accepted) {
        commandTemplate = answer.trimmed();
    }
    return accepted && !commandTemplate.isEmpty();
}

} // namespace rankscope::ui
