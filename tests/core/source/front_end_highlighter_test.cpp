#include "core/source/highlighter.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace rankscope;

class FrontEndHighlighterTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void coloursTheRightColumns() {
        const std::string text = "\n/* \U0001F600 <&>\x01\n\t*/ return \"s\";\n";
        const Highlighting lines = highlightWithFrontEnd("/cluster/-a b.c", text, SourceTheme::Light);
        QVERIFY(lines.size() >= 3 && lines[0].empty());
        QCOMPARE(lines[1].back().start + lines[1].back().length, 10);
        QCOMPARE(lines[2].front().colour, lines[1].front().colour);
        QVERIFY(std::any_of(lines[2].begin(), lines[2].end(),
                            [](const auto& span) { return span.start == 11 && span.length == 3; }));
        QVERIFY(highlightWithFrontEnd("a.c", text, SourceTheme::Dark) != lines);
    }

    void goesOnAfterWhatXmlForbids() {
        const Highlighting lines = highlightWithFrontEnd("a.c", "x = a[b[i]]>0; // ]]>\nreturn;\n", SourceTheme::Light);
        QVERIFY(lines.size() >= 2 && !lines[1].empty());
    }

    void isPlainWithoutTheProgram() {
        const QByteArray path = qgetenv("PATH");
        qputenv("PATH", "/nonexistent");
        const Highlighting lines = highlightWithFrontEnd("a.c", "int a;\n", SourceTheme::Light);
        qputenv("PATH", path);
        QVERIFY(lines.empty());
    }
};

RANKSCOPE_SUITE(FrontEndHighlighterTest)
#include "front_end_highlighter_test.moc"
