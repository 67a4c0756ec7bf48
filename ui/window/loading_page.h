#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;

namespace rankscope::ui {

class LoadingPage : public QWidget {
    Q_OBJECT

public:
    LoadingPage();

    void begin(const QString& name);
    void setProgress(std::uint64_t bytesDone, std::uint64_t bytesInAll);

Q_SIGNALS:
    void cancelled();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLabel* title_;
    QLabel* amount_;
    QProgressBar* bar_;
};

} // namespace rankscope::ui
