#include "tests/commands/harness.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QProcess>

namespace rankscope::test {

QJsonObject Finished::json() const {
    return QJsonDocument::fromJson(out).object();
}

void startProgram(QProcess& process, const QString& program, const QStringList& arguments,
                  const QStringList& environment) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "NO_COLOR"}) {
        variables.remove(name);
    }
    for (const QString& pair : environment) {
        variables.insert(pair.section('=', 0, 0), pair.section('=', 1));
    }
    process.setProcessEnvironment(variables);
    process.start(program, arguments);
}

Finished runProgram(const QString& program, const QStringList& arguments, const QByteArray& input,
                    const QStringList& environment) {
    QProcess process;
    startProgram(process, program, arguments, environment);
    process.write(input);
    process.closeWriteChannel();
    if (!process.waitForFinished(180'000) || process.exitStatus() != QProcess::NormalExit) {
        qWarning("%s: %s", qPrintable(program), qPrintable(process.errorString()));
        return {-1, {}, process.readAllStandardError()};
    }
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

Finished command(const QStringList& arguments, const QByteArray& input) {
    return runProgram(commandPath, arguments, input);
}

QJsonArray exportedIssues(const QStringList& runAndOptions) {
    const Finished done = command(QStringList{"export", "--format", "json"} + runAndOptions);
    if (done.status != 0) {
        qFatal("the export failed: %s", done.err.constData());
    }
    return done.issues();
}

QString placeOfIssue(const QJsonValue& issue) {
    return issue["location"]["file"].toString().section('/', -1) + ":" +
           QString::number(issue["location"]["line"].toInt());
}

QStringList placesOfIssues(const QJsonValue& issues) {
    QStringList places;
    for (const auto issue : issues.toArray()) {
        places.append(placeOfIssue(issue));
    }
    places.sort();
    return places;
}

QJsonObject issueAt(const QJsonValue& issues, const QString& place) {
    for (const auto issue : issues.toArray()) {
        if (placeOfIssue(issue) == place) {
            return issue.toObject();
        }
    }
    return {};
}

QJsonValue readBack(const QString& format, const QByteArray& bytes) {
    const Finished done = runProgram("python3", {RANKSCOPE_SOURCE_DIR "/tests/commands/read_back.py", format}, bytes);
    if (done.status != 0) {
        qFatal("Python cannot read it as %s: %s", qPrintable(format), done.err.constData());
    }
    return done.json()["content"];
}

QStringList elementTexts(const QJsonValue& elements, const QString& pathEnd, const QString& attribute) {
    QStringList texts;
    for (const QJsonValue element : elements.toArray()) {
        if (("/" + element["path"].toString()).endsWith("/" + pathEnd)) {
            texts.append((attribute.isEmpty() ? element["text"] : element["attributes"][attribute]).toString());
        }
    }
    return texts;
}

QString Scratch::copyOfRun(const QString& name, const QString& as) const {
    const QDir from(runPath(name));
    QString to = filePath(as.isEmpty() ? name : as);
    for (QDirIterator files(from.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString file = files.next();
        writeFile(to + "/" + from.relativeFilePath(file), readFile(file));
    }
    return to;
}

QString Scratch::runWith(const QString& name, const QList<Fault>& faults, int ranks) const {
    static int lastPid = 1000;
    const auto frame = [](const QString& function, const Fault& fault, const QString& file, int line) {
        return "<frame><ip>0x10" + QString::number(line, 16) + "</ip><obj>/cluster/build/solver</obj><fn>" +
               function.toHtmlEscaped() + "</fn><dir>" + fault.folder.toHtmlEscaped() + "</dir><file>" +
               file.toHtmlEscaped() + "</file><line>" + QString::number(line) + "</line></frame>\n";
    };
    QString errors;
    for (int unique = 0; const Fault& fault : faults) {
        errors += "<error>\n<unique>0x" + QString::number(unique++, 16) +
                  "</unique>\n<tid>1</tid>\n<kind>InvalidWrite</kind>\n<what>" + fault.headline.toHtmlEscaped() +
                  "</what>\n<stack>\n" + frame(fault.function, fault, fault.file, fault.line) +
                  frame(fault.caller, fault, "main.c", 7) + "</stack>\n</error>\n";
    }
    for (int rank = 0; rank < ranks; ++rank) {
        const QString head = "<?xml version=\"1.0\"?>\n<valgrindoutput>\n<protocolversion>4</protocolversion>\n"
                             "<protocoltool>memcheck</protocoltool>\n<pid>%1</pid>\n<ppid>1</ppid>\n"
                             "<tool>memcheck</tool>\n"
                             "<logfilequalifier> <var>PMI_RANK</var> <value>%2</value> </logfilequalifier>\n"
                             "<status><state>RUNNING</state></status>\n";
        writeFile(filePath(name + QString("/memcheck.%1.xml").arg(rank)),
                  (head.arg(++lastPid).arg(rank) + errors +
                   "<status><state>FINISHED</state></status>\n<errorcounts>\n</errorcounts>\n</valgrindoutput>\n")
                      .toUtf8());
    }
    return filePath(name);
}

QString Scratch::idAt(const QString& run, const QString& place) const {
    return issueAt(exportedIssues({run, "--triage", filePath("unused.json")}), place)["id"].toString();
}

QString awkwardTextShown() {
    return QString(awkwardText)
        .replace('\x1b', QChar::ReplacementCharacter)
        .replace('\x07', QChar::ReplacementCharacter);
}

QString awkwardRun(const Scratch& scratch) {
    QString run = scratch.runWith("awkward <i>", {{.function = "=cmd|x`y`_[z]*",
                                                   .line = 2,
                                                   .file = "<b>a|b ]]>.c",
                                                   .headline = "Invalid write of size 8 <script>``` ]]> \u009b2J"}});
    writeFile(run + "/<b>a|b ]]>.c", "int a;\nputs(\"</div><script>document.title='run'</script> ``` \x1b[2J\");\n");
    command(
        {"triage", run, exportedIssues({run}).at(0)["id"].toString(), "--state", "confirmed", "--note", awkwardText});
    return run;
}

} // namespace rankscope::test
