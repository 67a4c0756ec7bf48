#include "core/model/rank_set.h"
#include "tests/support/suite.h"

#include <QTest>

#include <algorithm>
#include <random>
#include <set>

using namespace rankscope;

class RankSetTest : public QObject {
    Q_OBJECT

    static std::set<Rank> plain(const RankSet& ranks) {
        std::set<Rank> members;
        ranks.forEach([&](Rank rank) { members.insert(rank); });
        return members;
    }

private Q_SLOTS:
    void readsListsAsPeopleTypeThem() {
        QCOMPARE(RankSet::parse(" 7, 0 - 3,2,4")->toString(), "0-4,7");
        QVERIFY(RankSet::parse("")->empty());
    }

    void refusesBadLists() {
        for (const char* text : {"3-1", "1,,2", "-1", "a", "1-", "4194304", "99999999999999999999999"}) {
            QVERIFY2(!RankSet::parse(text), text);
        }
    }

    void shortensLongLists() { QCOMPARE(RankSet::parse("1,3,5,7,9")->toShortString(5), "1,3,5,... (5 ranks)"); }

    void agreesWithAPlainSet() {
        std::mt19937 random(1);
        for (int round = 0; round < 300; ++round) {
            std::array<RankSet, 2> sets;
            std::array<std::set<Rank>, 2> expected;
            for (int i = 0; i < 60; ++i) {
                const auto side = random() % 2;
                const auto first = static_cast<Rank>(random() % 200);
                const auto last = first + static_cast<Rank>(random() % 4);
                sets[side].add(first, last);
                for (Rank rank = first; rank <= last; ++rank) {
                    expected[side].insert(rank);
                }
            }
            std::set<Rank> both;
            std::set<Rank> onlyFirst;
            for (Rank rank = 0; rank < 210; ++rank) {
                QCOMPARE(sets[0].contains(rank), expected[0].contains(rank));
                if (expected[0].contains(rank)) {
                    (expected[1].contains(rank) ? both : onlyFirst).insert(rank);
                }
            }
            QCOMPARE(plain(sets[0].intersected(sets[1])), both);
            QCOMPARE(plain(sets[0].without(sets[1])), onlyFirst);
            sets[0].add(sets[1]);
            expected[0].merge(expected[1]);
            QCOMPARE(plain(sets[0]), expected[0]);
            QCOMPARE(sets[0].size(), expected[0].size());
            QCOMPARE(*RankSet::parse(sets[0].toString()), sets[0]);
        }
    }
};

RANKSCOPE_SUITE(RankSetTest)
#include "rank_set_test.moc"
