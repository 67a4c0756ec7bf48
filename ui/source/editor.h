#pragma once

#include <QStringList>

class QWidget;

namespace rankscope::ui {

/// The program and its arguments. The template is split first, so a file's name stays one argument whatever it holds.
/// %f is the file and %l the line; without %f, the file comes last.
QStringList editorCommandLine(const QString& commandTemplate, const QString& file, int line);
/// False if the user cancelled.
bool askForEditor(QWidget* parent, QString& commandTemplate);

} // namespace rankscope::ui
