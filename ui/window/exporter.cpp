#include "ui/window/exporter.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/plain_text.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QFileDialog>

namespace rankscope::ui {

Exporter::Exporter(Inspection& inspection, QWidget* window) : inspection_(inspection), window_(window) {}

void Exporter::save(const ExportFormat& format) {
    saveAs(toQString(format.title), toQString(format.extension),
           [write = format.write, shown = inspection_.shown(), sources = inspection_.opened().sources] {
               return write(shown->view, *sources);
           });
}

void Exporter::savePicture(const QImage& picture) {
    saveAs(tr("Picture"), u"png"_s, [picture] {
        QBuffer buffer;
        picture.save(&buffer, "PNG");
        return buffer.data().toStdString();
    });
}

void Exporter::saveAs(const QString& title, const QString& extension, std::function<std::string()> write) {
    QFileDialog dialog(window_, tr("Export"), folder_, u"%1 (*.%2)"_s.arg(title, extension));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(extension);
    dialog.selectFile(toQString(baseName(inspection_.opened().run->name)) + u"-issues."_s + extension);
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    folder_ = dialog.directory().path();
    saving_.remove_if([](const Background& work) { return !work.running(); });
    saving_.emplace_back().start(
        [path = dialog.selectedFiles().front(), write = std::move(write)] {
            saveExport(path.toStdString(), write());
            return path;
        },
        [this](const QString& path) { Q_EMIT inspection_.statusWanted(tr("Saved %1").arg(path)); },
        [this](const QString& message) { Q_EMIT inspection_.problemFound(message); });
}

void Exporter::finish() {
    while (std::any_of(saving_.begin(), saving_.end(), [](const Background& work) { return work.running(); })) {
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::WaitForMoreEvents);
    }
}

void Exporter::copyAsMarkdown() {
    if (const Issue* issue = inspection_.issue()) {
        copy(tr("the issue as Markdown"),
             [shown = inspection_.shown(), issue = *issue, sources = inspection_.opened().sources] {
                 return issueAsMarkdown(shown->view, issue, *sources);
             });
    }
}

void Exporter::copyStack() {
    if (const Issue* issue = inspection_.issue()) {
        copy(tr("the stack"), [run = inspection_.shown()->view.run, issue = *issue] {
            return stackAsText(stackTree(*run, issue), true);
        });
    }
}

void Exporter::copyAsCommand() {
    copy(tr("the command for this view"), [options = inspection_.opened().options, filter = inspection_.filter()] {
        return commandLineFor(options.load, filter, options.sourceRoots, options.triagePath);
    });
}

void Exporter::copy(const QString& what, std::function<std::string()> write) {
    copying_.start(
        std::move(write),
        [this, what](const std::string& text) {
            copyText(toQString(text));
            Q_EMIT inspection_.statusWanted(tr("Copied %1").arg(what));
        },
        [this](const QString& message) { Q_EMIT inspection_.problemFound(message); });
}

} // namespace rankscope::ui
