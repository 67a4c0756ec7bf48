#include "core/analysis/kind_table.h"
#include "core/model/qt_text.h"
#include "tests/core/formats/fuzz_targets.h"
#include "tests/core/formats/reading.h"
#include "tests/support/suite.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

#include <algorithm>
#include <random>

using namespace rankscope;
using namespace rankscope::test;

class ReaderPropertiesTest : public QObject {
    Q_OBJECT

    /// The small logs of all cases, by path. Valgrind's have tests of their own.
    static QMap<QString, QByteArray> logs() {
        QMap<QString, QByteArray> found;
        for (QDirIterator files(dataPath("runs"), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
            const QString path = files.next();
            const QByteArray text = path.contains("/run/") && files.fileInfo().size() < 6000 ? readFile(path) : "";
            if (!text.isEmpty() && !text.contains("== ") && !text.contains("<valgrindoutput>")) {
                found[path] = text;
            }
        }
        return found;
    }

    /// Whether a cut text's report claims nothing that this one of the whole text does not.
    static bool isPartOf(const Reading::Found& cut, const Reading::Found& whole) {
        const auto within = [](auto part, auto all, auto unknown) { return part == unknown || part == all; };
        return cut.report.tool == whole.report.tool && within(cut.rank, whole.rank, noRank) &&
               within(cut.pid, whole.pid, 0) && within(cut.host, whole.host, "") &&
               within(cut.report.signal, whole.report.signal, 0) && within(cut.report.call, whole.report.call, "") &&
               within(cut.mention.pid, whole.mention.pid, 0) && within(cut.mention.host, whole.mention.host, "") &&
               cut.mention.ranks.without(whole.mention.ranks).empty() &&
               cut.mention.peers.without(whole.mention.peers).empty();
    }

private Q_SLOTS:
    void aCutInventsNoProcessAndNoSignal() {
        std::mt19937 random(11);
        const auto all = logs();
        QVERIFY(all.size() > 50);
        QStringList invented;
        for (auto log = all.begin(); log != all.end(); ++log) {
            const Reading whole(*log);
            for (qsizetype size = 1; size < log->size(); ++size) {
                // Numbers are where a cut does harm.
                const bool inNumber = std::isdigit(log->at(size - 1)) != 0 && std::isdigit(log->at(size)) != 0;
                if (random() % (inNumber ? 4 : 40) != 0) {
                    continue;
                }
                const Reading cut(log->left(size));
                for (const Reading::Found& one : cut.found) {
                    const bool namesNobody = one.mention == Mention{.aboutOthers = true};
                    if (!namesNobody &&
                        std::ranges::none_of(whole.found, [&](const auto& other) { return isPartOf(one, other); })) {
                        invented << log.key() + " at " + QString::number(size) + ": " + cut.factsOf(one);
                    }
                }
            }
        }
        QVERIFY2(invented.isEmpty(), qPrintable(invented.join('\n')));
    }

    void programOutputBetweenLogsChangesNothing() {
        const QByteArray output = "step 4  residual 5.03e+01\n#1 Mesh (coarse)\n 3 0x10 cells\n[solver] at line 3\n";
        for (const QByteArray& log : logs()) {
            if (log.endsWith('\n')) {
                QCOMPARE(Reading(output + log + output).facts(), Reading(log).facts());
            }
        }
    }

    void replaysWhatFuzzingFound() {
        const auto targets = fuzzTargets();
        int replayed = 0;
        for (QDirIterator files(dataPath("fuzz"), QDir::Files, QDirIterator::Subdirectories); files.hasNext();
             ++replayed) {
            const QByteArray bytes = readFile(files.next());
            QVERIFY(std::ranges::find(targets, files.fileInfo().dir().dirName().toStdString()) != targets.end());
            for (const std::string_view target : targets) {
                QVERIFY_THROWS_NO_EXCEPTION(runFuzzTarget(target, bytes.toStdString()));
            }
        }
        QVERIFY(replayed > 0);
    }

    void theManualListsEveryKind() {
        QStringList expected;
        for (const QJsonValue row : QJsonDocument::fromJson(readFile(":/rules/kinds.json"))["kinds"].toArray()) {
            const QString kind = row["kind"].toString();
            expected << "| `" + kind + "` | " + toQString(titleOfKind(kind.toStdString())) + " | " +
                            row["tools"].toVariant().toStringList().join(", ") + " |";
        }
        QStringList rows = QString::fromUtf8(readFile(RANKSCOPE_SOURCE_DIR "/docs/kinds.md")).split('\n');
        rows.removeIf([](const QString& row) { return !row.startsWith("| `"); });
        QCOMPARE(rows, expected);
        QCOMPARE(titleOfKind("brand-new"), "Brand new");
    }
};

RANKSCOPE_SUITE(ReaderPropertiesTest)
#include "reader_properties_test.moc"
