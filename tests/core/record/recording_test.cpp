#include "core/load/load.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

using namespace rankscope;

/// tests/data/recordings keeps a real recording of each format version. They must open in every later release.
class RecordingTest : public QObject {
    Q_OBJECT

    static RunPointer open(const QString& path) { return loadRun({.paths = {path.toStdString()}, .useCache = false}); }

    static RunPointer openRecord(const QByteArray& content) {
        const QTemporaryDir folder;
        test::writeFile(folder.filePath("job-1/rank.2/record.jsonl"), content);
        return open(folder.path());
    }

    static QByteArray killedRank() {
        return test::readFile(test::dataPath("recordings/version-1/killed/job-b8bcde1b/rank.2/record.jsonl"));
    }

private Q_SLOTS:
    void readsAKilledRankOfVersion1() {
        const RunPointer run = open(test::dataPath("recordings/version-1/killed"));
        QCOMPARE(run->verdict.ranks.toString(), "2");
        QCOMPARE(run->command, "./faulty kill 2");
        QVERIFY(run->rankCountKnown);
        QCOMPARE(run->processes.size(), 3U);
        QCOMPARE(run->processes[1].host, "node01");
    }

    void readsAHangOfVersion1() {
        const RunPointer run = open(test::dataPath("recordings/version-1/hung"));
        QCOMPARE(run->verdict.outcome, Outcome::Hung);
        QCOMPARE(run->verdict.suspects.toString(), "1");
    }

    void knowsTheRankWhereOnlyItsFolderIsOpened() {
        const QStringList jobs = QDir(test::dataPath("recordings/version-1/hung")).entryList({"job-*"});
        const RunPointer run = open(test::dataPath("recordings/version-1/hung/" + jobs.at(0) + "/rank.1"));
        QCOMPARE(run->processes.size(), 1U);
        for (const RunFile& file : run->files) {
            QCOMPARE(file.ranks.toString(), "1");
        }
    }

    void knowsTheSizeFromOneRank() {
        QCOMPARE(openRecord(killedRank().replace("\"size\":3", "\"size\":64"))->rankCount, 64);
    }

    void keepsTheStartOfARecordThatIsCutOff() {
        const RunPointer run = openRecord(killedRank().chopped(20));
        QCOMPARE(run->files.at(0).status, FileStatus::Incomplete);
        QCOMPARE(run->processes.at(0).rank, 2);
        QVERIFY(run->issues.empty());
    }

    void namesAVersionThatItDoesNotKnow() {
        const RunPointer run = openRecord(killedRank().replace("\"version\":1", "\"version\":2"));
        QVERIFY(run->files.at(0).note.find("version 2") != std::string::npos);
        QVERIFY(run->issues.empty());
    }

    void takesNoWordOfTheCommandForAReport() {
        const QByteArray start = killedRank().split('\n').front() + "\n";
        QVERIFY(
            openRecord(QByteArray(start).replace("./faulty", "==1==ERROR: AddressSanitizer: SEGV"))->issues.empty());
    }
};

RANKSCOPE_SUITE(RecordingTest)
#include "recording_test.moc"
