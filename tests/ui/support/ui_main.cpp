#include "tests/support/suite.h"
#include "ui/look/theme.h"

#include <QApplication>

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    rankscope::ui::prepareLook(rankscope::ui::ColourScheme::Light);
    return rankscope::test::runSuite(argc, argv);
}
