#pragma once

#include <QWidget>

class QBoxLayout;

namespace rankscope::ui {

/// What the window shows while no run is open.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage();

    void setRecentRuns(const QList<QStringList>& runs);

Q_SIGNALS:
    void folderWanted();
    void filesWanted();
    void demoWanted();
    void runWanted(const QStringList& paths);

private:
    QWidget* makeHeading();
    QWidget* makeRecordCommand();

    QBoxLayout* recent_;
};

/// "run-8812", or "job.out and 3 more".
QString nameOfPaths(const QStringList& paths);

} // namespace rankscope::ui
