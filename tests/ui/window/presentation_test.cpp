#include "tests/ui/support/desk.h"
#include "ui/widgets/plain_text.h"

#include <QAbstractItemView>
#include <QLabel>
#include <QLineEdit>
#include <QTextBrowser>
#include <QTextDocumentFragment>
#include <QToolButton>

using namespace rankscope;
using test::Desk;

class PresentationTest : public QObject {
    Q_OBJECT

    static QString shownByTip(const QString& tip) { return QTextDocumentFragment::fromHtml(tip).toPlainText(); }

private Q_SLOTS:
    void cleanup() { ui::applyColourScheme(ui::ColourScheme::Light); }

    void keepsMarkupInLogsAndNotesAsText() {
        Desk desk;
        test::writeFile(desk.path("<i>run/memcheck.0.log"),
                        "==7== Memcheck, a memory error detector\n"
                        "==7== Invalid read of size 4\n"
                        "==7==    at 0x1091A3: vector<b>::at(int) (grid.cpp:3)\n"
                        "==7==  Address 0x4a is not stack'd, malloc'd or <u>free'd\n"
                        "==7== \n");
        desk.open(desk.path("<i>run"));
        desk.key(Qt::Key_F2);
        desk.type("<img src=x> &amp;");

        const QAbstractItemModel& issues = *desk.list().model();
        VERIFY_HOLDS(shownByTip(issues.index(0, 0).data(Qt::ToolTipRole).toString()), "<img src=x> &amp;");
        VERIFY_HOLDS(shownByTip(issues.index(0, 1).data(Qt::ToolTipRole).toString()), "vector<b>::at(int)");
        VERIFY_HOLDS(shownByTip(desk.named<ui::Outline>("Stack").currentIndex().data(Qt::ToolTipRole).toString()),
                     "vector<b>::at(int)");
        VERIFY_HOLDS(desk.labels(), "<u>free'd");
        desk.key(Qt::Key_2, Qt::AltModifier);
        const QString details = desk.named<QTextBrowser>("Details").toPlainText();
        VERIFY_HOLDS(details, "<u>free'd");
        VERIFY_HOLDS(details, "<img src=x> &amp;");
        for (const QLabel* label : desk.window->findChildren<QLabel*>()) {
            QVERIFY2(label->text().isEmpty() || label->textFormat() != Qt::AutoText, qPrintable(label->text()));
        }
        desk.open(desk.path("<b>missing"));
        VERIFY_HOLDS(desk.labels(), "&lt;b&gt;missing");
    }

    void namesEveryControl() {
        const Desk desk("showcase");
        for (const QWidget* widget : desk.window->findChildren<QWidget*>()) {
            const auto* button = qobject_cast<const QAbstractButton*>(widget);
            if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr) {
                QVERIFY2(!widget->accessibleName().isEmpty() || (button != nullptr && !button->text().isEmpty()),
                         widget->metaObject()->className());
            }
        }
    }

    void followsThePalette() {
        const Desk desk("showcase");
        const auto lightness = [&] {
            return desk.window->grab()
                .toImage()
                .scaled(1, 1, {}, Qt::SmoothTransformation)
                .pixelColor(0, 0)
                .lightness();
        };
        QVERIFY(lightness() > 210);
        desk.trigger("Dark");
        QVERIFY(lightness() < 60);
    }

    void fitsASmallScreen() {
        const Desk desk("showcase");
        QVERIFY(desk.window->minimumSizeHint().width() <= 1100);
        QCOMPARE(desk.window->size(), QSize(1366, 768));
    }
};

RANKSCOPE_SUITE(PresentationTest)
#include "presentation_test.moc"
