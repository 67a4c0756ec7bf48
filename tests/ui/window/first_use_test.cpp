#include "tests/ui/support/desk.h"

#include <QApplication>
#include <QClipboard>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QMenu>
#include <QTextBlock>
#include <QToolButton>

using namespace rankscope;
using test::Desk;

class FirstUseTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void opensOnTheAnswer() {
        const Desk desk("showcase");
        VERIFY_HOLDS(desk.window->windowTitle(), "showcase");
        VERIFY_HOLDS(desk.labels(), "Rank 5");
        QCOMPARE(desk.issue().role, Role::Cause);
        VERIFY_HOLDS(desk.named<ui::Outline>("Stack").currentText(), "fill_header (io.c:64)");
        QCOMPARE(desk.source().pointedRow() + 1, 64);
        QCOMPARE(QApplication::focusWidget(), &desk.list());
    }

    void walksFromAnIssueToItsExportByMouse() {
        Desk desk("showcase");
        Desk::clickRow(desk.list(), "Invalid write in apply_source");
        QCOMPARE(desk.issue().ranks.toString(), "1,3,5,7");
        VERIFY_HOLDS(Desk::rowsOf(desk.named<ui::Outline>("Stack")).front(), "1,3,5,7");
        QCOMPARE(desk.source().pointedRow() + 1, 15);
        QVERIFY(!desk.source().document()->firstBlock().layout()->formats().isEmpty());

        QTest::mouseClick(&desk.named<QLineEdit>("Ranks"), Qt::LeftButton);
        desk.type("2-3");
        QCOMPARE(desk.issue().ranks.toString(), "3");
        desk.press("Confirmed");
        QTest::mouseClick(&desk.named<QLineEdit>("Note"), Qt::LeftButton);
        desk.type("loop runs one too far");

        desk.trigger("Close run");
        desk.press("showcase");
        VERIFY_HOLDS(Desk::rowWith(desk.list(), "apply_source"), "loop runs one too far");

        QMenu* states = desk.named<QToolButton>("State").menu();
        states->popup({});
        // Qt 6.8 ignores a click in a menu that the mouse has not moved in.
        states->setActiveAction(states->actions().at(1));
        QTest::keyClick(states, Qt::Key_Return);
        Desk::settle();
        desk.answerFileDialog(desk.path("confirmed.json"));
        desk.trigger("JSON");
        const QJsonArray issues =
            QJsonDocument::fromJson(test::readFile(desk.path("confirmed.json")))["issues"].toArray();
        QCOMPARE(issues.size(), 1);
        QCOMPARE(issues[0]["triage"]["note"].toString(), "loop runs one too far");
    }

    void walksTheSameWayByKeyboard() {
        const Desk desk("showcase");
        desk.key(Qt::Key_F, Qt::ControlModifier);
        desk.type("apply_source");
        QCOMPARE(desk.source().pointedRow() + 1, 15);
        desk.key(Qt::Key_K, Qt::ControlModifier);
        desk.type("2-3");
        QCOMPARE(desk.issue().ranks.toString(), "3");
        desk.key(Qt::Key_2);
        desk.key(Qt::Key_F2);
        desk.type("1 too far, j and k");
        VERIFY_HOLDS(Desk::rowWith(desk.list(), "1 too far, j and k"), "confirmed");

        desk.key(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_HOLDS(QApplication::clipboard()->text(), "stencil.c:15");
        desk.key(Qt::Key_K, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_HOLDS(QApplication::clipboard()->text(), "--ranks 2-3");

        desk.key(Qt::Key_Escape, Qt::ShiftModifier);
        const std::string id = desk.issue().id;
        desk.key(Qt::Key_F8);
        QVERIFY(desk.issue().id != id);
        desk.key(Qt::Key_K);
        QCOMPARE(desk.issue().id, id);
    }
};

RANKSCOPE_SUITE(FirstUseTest)
#include "first_use_test.moc"
