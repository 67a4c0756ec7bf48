#include "core/triage/matching.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace rankscope;

class MatchingTest : public QObject {
    Q_OBJECT

    /// "10=text 20~shape": the faults of one kind in one function.
    static std::vector<Fingerprint> family(const std::string& run, const QString& notation) {
        std::vector<Fingerprint> faults;
        std::vector<std::int64_t> lines;
        for (const QString& word : notation.split(' ')) {
            const QString text = word.section('=', 1);
            lines.push_back(word.left(word.indexOf(word.contains('=') ? '=' : '~')).toInt());
            faults.push_back({.id = std::to_string(lines.back()),
                              .run = run,
                              .tool = "memcheck",
                              .kind = "invalid-write",
                              .function = "relax",
                              .file = "solver.c",
                              .line = lines.back(),
                              .sourceLine = text.toStdString(),
                              .sourceHash = run,
                              .sourceLineShared = notation.count("=" + text) > 1,
                              .shape = word.section('~', 1).toStdString()});
        }
        for (Fingerprint& fault : faults) {
            fault.siblings = lines;
        }
        return faults;
    }

private Q_SLOTS:
    void followsFaults_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* before, const char* after, const char* expected) {
            QTest::newRow(name) << before << after << expected;
        };
        row("unmoved", "10 20", "10 20", "10 20");
        row("one moved", "10", "17", "10");
        row("moved onto the other's line", "10 12", "12 14", "10 12");
        row("moved apart", "10 20", "11 25", "10 20");
        row("one gone", "10 20", "20", "20");
        row("one more", "10", "5 10", "- 10");
        row("one gone, the others moved", "10 20 50", "23 53", "20 50");
        row("one gone, one moved", "10 20", "33", "?");
        row("one moved, one more", "10", "12 30", "? ?");
        row("one gone, one stayed, one more", "10 20", "20 45", "? ?");
        row("swapped, told by text", "10=a 20=b", "10=b 20=a", "20 10");
        row("one gone, one moved, told by text", "10=a 20=b", "10=b", "20");
        row("another line of the function", "10=a", "30=b", "?");
        row("its line was edited", "10=a", "10=b", "10");
        row("equal texts", "10=a 20=a", "33=a", "?");
        row("equal texts, moved", "10=a 20=a", "12=a 22=a", "10 20");
        row("swapped, told by shape", "10~x 20~y", "11~y 21~x", "20 10");
    }

    void followsFaults() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        const std::vector<Fingerprint> earlier = family("monday", before);
        QStringList found;
        for (const FaultMatch& match : matchFaults(earlier, family("friday", after))) {
            found.append(match.earlier            ? QString::number(earlier[*match.earlier].line)
                         : match.possible.empty() ? "-"
                                                  : "?");
        }
        QTEST(found.join(' '), "expected");
    }

    void anotherKindOrFunctionIsAnotherFault() {
        for (std::string Fingerprint::* part : {&Fingerprint::kind, &Fingerprint::function, &Fingerprint::tool}) {
            std::vector<Fingerprint> now = family("friday", "10=a");
            now[0].*part = now[0].id = "other";
            const FaultMatch match = matchFaults(family("monday", "10=a"), now).at(0);
            QVERIFY(!match.earlier && match.possible.empty());
        }
    }

    void runsThatLookAlikeAreToldApartByTheirLines() {
        const std::vector<FaultMatch> matches = matchFaults(family("alike", "10 12"), family("alike", "12 14"));
        QCOMPARE(matches.at(0).earlier.value_or(9), 0U);
        QCOMPARE(matches.at(1).earlier.value_or(9), 1U);
    }

    void thisRunsOwnEntryOutranksAnOlderOne() {
        const std::vector<Fingerprint> now = family("friday", "10");
        const std::vector<Fingerprint> earlier{family("monday", "10").at(0), family("tuesday", "10").at(0), now[0]};
        QCOMPARE(matchFaults(std::span(earlier).first(2), now).at(0).possible.size(), 2U);
        QCOMPARE(matchFaults(earlier, now).at(0).earlier.value_or(0), 2U);
    }
};

RANKSCOPE_SUITE(MatchingTest)
#include "matching_test.moc"
