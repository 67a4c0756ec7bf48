#include "ui/viewer.h"

#include <QApplication>
#include <QMainWindow>

namespace rankscope {

int runViewer(int argc, char** argv, const ViewerOptions& /*options*/) {
    const QApplication application(argc, argv);
    QMainWindow window;
    window.show();
    return QApplication::exec();
}

} // namespace rankscope
