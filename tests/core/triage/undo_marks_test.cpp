#include "core/load/load.h"
#include "core/load/run_triage.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

using namespace rankscope;

class UndoMarksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void undoesAndRedoesButSparesLaterEdits() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("triage.json").toStdString();
        const RunPointer run = loadRun({.paths = {test::runPath("fix-before").toStdString()}});
        RunSources sources(run, {});
        const std::string one = run->issues.at(0).id;
        const std::string two = run->issues.at(1).id;
        const auto marks = [&] { return readMarks(path, *run, sources); };

        writeMarks(path, *run, sources, {{one, TriageState::Deferred, "later"}});
        const Marks before = marks();
        const TriageChange change =
            writeMarks(path, *run, sources, {{one, TriageState::Confirmed}, {two, TriageState::Confirmed}});
        const Marks after = marks();
        QCOMPARE(after.at(one), (Mark{TriageState::Confirmed, "later"}));
        const TriageChange undone = undoMarks(path, change);
        QCOMPARE(marks(), before);
        undoMarks(path, undone);
        QCOMPARE(marks(), after);

        writeMarks(path, *run, sources, {{one, std::nullopt, "a colleague's"}});
        undoMarks(path, change);
        QCOMPARE(marks(), (Marks{{one, {TriageState::Confirmed, "a colleague's"}}}));

        writeMarks(path, *run, sources, {{one, TriageState::New, ""}});
        QVERIFY(readTriageFile(path).empty());
    }
};

RANKSCOPE_SUITE(UndoMarksTest)
#include "undo_marks_test.moc"
