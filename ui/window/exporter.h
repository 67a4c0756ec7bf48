#pragma once

#include "core/export/export.h"
#include "ui/state/inspection.h"

#include <list>

class QImage;
class QWidget;

namespace rankscope::ui {

/// Takes what is shown to a file or to the clipboard.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(Inspection& inspection, QWidget* window);

    void save(const ExportFormat& format);
    void savePicture(const QImage& picture);
    void copyAsMarkdown();
    void copyStack();
    void copyAsCommand();
    /// Waits until the files that were asked for are written.
    void finish();

private:
    void saveAs(const QString& title, const QString& extension, std::function<std::string()> write);
    void copy(const QString& what, std::function<std::string()> write);

    Inspection& inspection_;
    QWidget* window_;
    QString folder_; ///< Where the last file went.
    Background copying_;
    std::list<Background> saving_; ///< One each, since a later export must not drop an earlier one.
};

} // namespace rankscope::ui
