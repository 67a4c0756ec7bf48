#include "app/commands.h"
#include "app/open_run.h"
#include "app/terminal.h"
#include "core/export/export.h"
#include "core/model/qt_text.h"
#include "core/model/text.h"
#include "core/model/user_error.h"

#include <QDir>
#include <QSysInfo>

#include <algorithm>

namespace rankscope {
namespace {

const ExportFormat& chosenExportFormat(const Invocation& call) {
    if (!call.format.empty()) {
        return exportFormatNamed(lowered(call.format));
    }
    std::vector<std::string> names;
    std::vector<const ExportFormat*> fitting;
    for (const ExportFormat& format : exportFormats()) {
        names.emplace_back(format.name);
        if (lowered(call.output).ends_with("." + std::string(format.extension))) {
            fitting.push_back(&format);
        }
    }
    if (fitting.size() != 1) {
        throw UserError("Choose a format with --format: " + joined(names, ", ") + ".");
    }
    return *fitting.front();
}

bool isSameFile(const QString& canonical, const std::string& other) {
    return canonical == QFileInfo(toQString(other)).canonicalFilePath();
}

/// A slip such as `-o job.out` must not cost the only copy of a log.
void refuseToOverwriteInput(const std::string& output, const Run& run) {
    const QString target = QFileInfo(toQString(output)).canonicalFilePath();
    if (target.isEmpty()) {
        return;
    }
    const auto isTarget = [&](const RunFile& file) {
        return file.status != FileStatus::Skipped && baseName(file.path) == baseName(output) &&
               isSameFile(target, run.folder + "/" + file.path);
    };
    if (std::any_of(run.paths.begin(), run.paths.end(), [&](const auto& path) { return isSameFile(target, path); }) ||
        std::any_of(run.files.begin(), run.files.end(), isTarget)) {
        throw UserError(output + " is part of the run that is being read. Choose another name for -o.");
    }
}

} // namespace

int runExport(const Invocation& call) {
    const ExportFormat& format = chosenExportFormat(call);
    OpenRun open(call);
    const std::string bytes = format.write(open.view(call.filter), open.sources);
    if (call.output.empty() || call.output == "-") {
        printResult(bytes);
        return exitDone;
    }
    refuseToOverwriteInput(call.output, *open.run);
    if (isSameFile(QFileInfo(toQString(call.output)).absoluteFilePath(), open.triagePath)) {
        throw UserError(call.output + " is the triage file. Choose another name for -o.");
    }
    saveExport(call.output, bytes);
    return exitDone;
}

int runIndex(const Invocation& call) {
    const QString output = toQString(call.output).replace(QLatin1String("%h"), QSysInfo::machineHostName());
    LoadOptions options = call.load;
    options.useCache = false;
    const RunPointer run = loadWithProgress(options);
    refuseToOverwriteInput(output.toStdString(), *run);
    RunSources sources(run, call.sourceRoots);
    const std::map<std::string, KeptSource> kept = sources.toKeep(call.withSources);
    QFileInfo(output).dir().mkpath(QStringLiteral("."));
    writeIndex(*run, kept, output.toStdString());

    if (call.withSources && kept.empty()) {
        printWarning("None of the sources was found. Name their folder with --source-root.");
    }
    Page page;
    page.lines("Wrote " + output.toStdString() + " (" + byteSize(static_cast<std::uint64_t>(QFileInfo(output).size())) +
               "): " + counted(run->files.size(), "file") +
               (call.withSources ? ", " + counted(kept.size(), "source file") : "") + ".");
    page.print();
    return exitDone;
}

} // namespace rankscope
