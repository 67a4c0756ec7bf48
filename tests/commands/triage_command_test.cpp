#include "tests/commands/harness.h"

#include <QElapsedTimer>
#include <QProcess>
#include <QTest>
#include <QThread>

#include <deque>
#include <random>

using namespace rankscope::test;

class TriageCommandTest : public QObject {
    Q_OBJECT

    static QString runWithManyFaults(const Scratch& scratch, int count) {
        QList<Fault> faults;
        for (int line = 1; line <= count; ++line) {
            faults.append(Fault{.function = QString("step%1").arg(line % 5), .line = line});
        }
        return scratch.runWith("run", faults);
    }

private Q_SLOTS:
    void aNoteFollowsItsFault_data() {
        QTest::addColumn<QString>("sourcesBefore");
        QTest::addColumn<QString>("sourcesAfter");
        QTest::newRow("no sources") << "stored" << "stored";
        QTest::newRow("each run's own") << "sources/heat" << "sources/heat-v2";
        QTest::newRow("only before") << "sources/heat" << "stored";
        QTest::newRow("stale before") << "sources/heat-v2" << "sources/heat-v2";
        QTest::newRow("stale after") << "sources/heat" << "sources/heat";
    }

    void aNoteFollowsItsFault() {
        QFETCH(QString, sourcesBefore);
        QFETCH(QString, sourcesAfter);
        const Scratch scratch;
        QDir(scratch.path()).mkdir(".git");
        const QString before = scratch.copyOfRun("fix-before");
        const Finished marked = command({"triage", before, scratch.idAt(before, "io.c:24"), "--state", "deferred",
                                         "--note", "after the release", "--source-root", dataPath(sourcesBefore)});
        QVERIFY2(marked.out.contains(scratch.filePath(".rankscope-triage.json").toUtf8()), marked.out);
        const QJsonArray carried = exportedIssues(
            {scratch.copyOfRun("fix-after"), "--state", "deferred", "--source-root", dataPath(sourcesAfter)});
        QCOMPARE(placesOfIssues(carried), QStringList{"io.c:26"});
        QCOMPARE(carried.at(0)["triage"]["note"].toString(), "after the release");
    }

    void twoFaultsInOneFunctionStayApart() {
        const Scratch scratch;
        const QString file = scratch.filePath("triage.json");
        const QString before = scratch.runWith("before", {{.line = 10}, {.line = 12}});
        command({"triage", before, scratch.idAt(before, "solver.c:12"), "--note", "second", "--triage", file});

        // The first fault now stands on the second's old line, and so has its old id.
        const QString moved =
            scratch.runWith("moved", {{.line = 12, .folder = "/other"}, {.line = 14, .folder = "/other"}}, 3);
        QCOMPARE(placesOfIssues(exportedIssues({moved, "--triage", file, "--search", "second"})),
                 QStringList{"solver.c:14"});

        const QString oneLeft = scratch.runWith("one-left", {{.line = 30}});
        QCOMPARE(exportedIssues({oneLeft, "--triage", file}).at(0)["triage"]["note"].toString(), "");
        QVERIFY(command({"summary", oneLeft, "--triage", file}).out.contains("ambiguous"));
    }

    void aFixedIssueThatComesBackIsARegression() {
        const Scratch scratch;
        const QString file = scratch.filePath("triage.json");
        const QString before = scratch.runWith("before", {{}});
        const QString after = scratch.runWith("after", {{}});
        const QString id = scratch.idAt(before, "solver.c:10");
        const auto regressed = [&](const QString& run) {
            return command({"summary", run, "--triage", file}).out.contains("regression");
        };
        command({"triage", before, id, "--state", "fixed", "--triage", file});
        command({"index", before, "-o", scratch.filePath("before.rankscope")});
        QVERIFY(!regressed(before) && !regressed(scratch.filePath("before.rankscope")) && regressed(after));
        command({"triage", after, id, "--note", "back again", "--triage", file});
        QVERIFY(regressed(after));
        command({"triage", after, id, "--state", "fixed", "--triage", file});
        QVERIFY(!regressed(after));
    }

    void keepsEntriesThatMatchNothing() {
        const Scratch scratch;
        const QString file = scratch.filePath("triage.json");
        const QStringList runs{scratch.runWith("a", {{.function = "one"}}),
                               scratch.runWith("b", {{.function = "two"}})};
        for (const QString& run : runs) {
            command({"triage", run, scratch.idAt(run, "solver.c:10"), "--state", "confirmed", "--triage", file});
        }
        for (const QString& run : runs) {
            QCOMPARE(exportedIssues({run, "--triage", file, "--state", "confirmed"}).size(), 1);
        }
    }

    void choosesThePlaceOfTheFile() {
        const Scratch scratch;
        const QString run = scratch.runWith("jobs/7", {{}});
        const QString id = scratch.idAt(run, "solver.c:10");
        const auto keptIn = [&](const QString& opened) {
            return QString(command({"triage", opened, id, "--state", "confirmed"}).out)
                .section("Kept in ", 1)
                .trimmed();
        };
        command({"index", run, "-o", scratch.filePath("7.rankscope")});
        QVERIFY(keptIn(scratch.filePath("7.rankscope")).startsWith(qEnvironmentVariable("XDG_DATA_HOME")));
        QCOMPARE(exportedIssues({scratch.filePath("7.rankscope"), "--state", "confirmed"}).size(), 1);

        QCOMPARE(keptIn(run), run + "/.rankscope-triage.json");
        QVERIFY(!command({"export", run, "--format", "json"}).out.contains(".rankscope-triage"));
        QVERIFY(QFile::rename(run + "/.rankscope-triage.json", scratch.filePath("jobs/.rankscope-triage.json")));
        QDir(scratch.path()).mkdir(".git");
        QCOMPARE(keptIn(run), scratch.filePath("jobs/.rankscope-triage.json"));
    }

    void refusesAFileThatItCannotTrust_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QByteArray>("reason");
        const QByteArray good = readFile(dataPath("stored/triage-v1.json"));
        const auto row = [](const char* reason, const QByteArray& content) {
            QTest::newRow(reason) << content << QByteArray(reason);
        };
        row("is damaged", good.left(good.size() / 2));
        row("merge conflict", "<<<<<<< HEAD\n" + good + "=======\n" + good + ">>>>>>> theirs\n");
        row("newer version", QByteArray(good).replace("\"version\": 1", "\"version\": 2"));
        row("a known state", QByteArray(good).replace("deferred", "later"));
        row("not one that rankscope wrote", "[]");
    }

    void refusesAFileThatItCannotTrust() {
        QFETCH(QByteArray, content);
        QFETCH(QByteArray, reason);
        const Scratch scratch;
        const QString run = scratch.runWith("run", {{}});
        const QString file = run + "/.rankscope-triage.json";
        writeFile(file, content);
        for (const QStringList& arguments :
             {QStringList{"summary", run}, {"triage", run, scratch.idAt(run, "solver.c:10"), "--note", "x"}}) {
            const Finished done = command(arguments);
            QCOMPARE(done.status, 2);
            QVERIFY2(done.err.contains(file.toUtf8()) && done.err.contains(reason), done.err);
        }
        QCOMPARE(readFile(file), content);
    }

    void readsTheFirstVersionHoweverItWasSaved() {
        const Scratch scratch;
        const QByteArray sample = readFile(dataPath("stored/triage-v1.json"));
        for (const QByteArray& content : {sample, "\xEF\xBB\xBF" + QByteArray(sample).replace("\n", "\r\n")}) {
            writeFile(scratch.filePath("triage.json"), content);
            const QJsonArray issues =
                exportedIssues({runPath("fix-after"), "--triage", scratch.filePath("triage.json")});
            const QJsonValue deferred = issueAt(issues, "io.c:26");
            QCOMPARE(deferred["triage"]["state"].toString(), "deferred");
            QCOMPARE(deferred["triage"]["note"].toString(), "The probe outlives its grid.");
            QVERIFY(QJsonValue(issueAt(issues, "halo.c:15"))["triage"]["regression"].toBool());
        }
    }

    void manyWritersLoseNothingAndGiveOneOrder() {
        const Scratch scratch;
        const QString run = runWithManyFaults(scratch, 24);
        QStringList ids;
        std::deque<QProcess> writers;
        for (const QJsonValue issue : exportedIssues({run})) {
            ids.prepend(issue["id"].toString());
        }
        for (const QString& id : ids) {
            startProgram(writers.emplace_back(), commandPath, {"triage", run, id, "--state", "confirmed"});
        }
        for (QProcess& writer : writers) {
            QVERIFY(writer.waitForFinished(120'000));
            QCOMPARE(writer.exitCode(), 0);
        }
        QCOMPARE(exportedIssues({run, "--state", "confirmed"}).size(), 24);
        command({"triage", run, ids.join(','), "--state", "confirmed", "--triage", scratch.filePath("at-once.json")});
        QCOMPARE(readFile(run + "/.rankscope-triage.json"), readFile(scratch.filePath("at-once.json")));
    }

    void aKilledWriterLeavesTheOldFileOrTheNew() {
        const Scratch scratch;
        const QString run = runWithManyFaults(scratch, 60);
        QStringList ids;
        for (const QJsonValue issue : exportedIssues({run})) {
            ids.append(issue["id"].toString());
        }
        const auto arguments = [&](int round) {
            return QStringList{"triage", run, ids.join(','), "--note", QString("round %1 ").arg(round).repeated(2000)};
        };
        command(arguments(0));
        QElapsedTimer clock;
        clock.start();
        command(arguments(1));
        std::uniform_int_distribution<unsigned long> moment(0, static_cast<unsigned long>(clock.nsecsElapsed() / 1000));
        std::mt19937 random(6);
        for (int round = 2; round < 32; ++round) {
            QProcess writer;
            startProgram(writer, commandPath, arguments(round));
            QThread::usleep(moment(random));
            writer.kill();
            writer.waitForFinished();
            QSet<QString> notes;
            for (const QJsonValue issue : exportedIssues({run})) {
                notes.insert(issue["triage"]["note"].toString());
            }
            QCOMPARE(notes.size(), 1);
            QVERIFY(notes.begin()->startsWith("round "));
        }
        QCOMPARE(command(arguments(99)).status, 0);
    }

    void aFullDiskLeavesFilesAsTheyWere() {
        const Scratch scratch;
        const QString run = scratch.runWith("run", {{}});
        const QString id = scratch.idAt(run, "solver.c:10");
        command({"triage", run, id, "--note", "kept"});
        writeFile(scratch.filePath("report.html"), "old");
        const QStringList limited{"-c", R"(trap '' XFSZ; ulimit -f 2; exec "$0" "$@" --no-cache)", commandPath};
        for (const QStringList& arguments : {QStringList{"triage", run, id, "--note", QString(9000, 'x')},
                                             {"export", run, "-o", scratch.filePath("report.html")}}) {
            const Finished done = runProgram("sh", limited + arguments);
            QCOMPARE(done.status, 2);
            QVERIFY2(done.err.contains("Cannot write"), done.err);
        }
        QCOMPARE(exportedIssues({run}).at(0)["triage"]["note"].toString(), "kept");
        QCOMPARE(readFile(scratch.filePath("report.html")), "old");
        QCOMPARE(QDir(scratch.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"report.html"});
    }
};

RANKSCOPE_SUITE(TriageCommandTest)
#include "triage_command_test.moc"
