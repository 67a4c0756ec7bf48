// Times the window on one run, offscreen at 1920x1080: window_bench RUN

#include "ui/matrix/matrix_panel.h"
#include "ui/matrix/rank_grid.h"
#include "ui/window/main_window.h"
#include "ui/window/run_page.h"

#include <QAction>
#include <QApplication>
#include <QElapsedTimer>

#include <cstdio>
#include <ctime>

namespace {

using namespace rankscope;

/// Until all that a step set off has been computed and painted.
void waitForRest() {
    for (int quietTurns = 0; quietTurns < 3; quietTurns = ui::Background::allIdle() ? quietTurns + 1 : 0) {
        QApplication::processEvents(ui::Background::allIdle() ? QEventLoop::AllEvents : QEventLoop::WaitForMoreEvents);
    }
}

/// The processor time, of all threads together, tells a slow window from a busy machine.
void measure(const char* name, int target, int rounds, const std::function<void(int)>& step) {
    std::vector<double> times;
    const std::clock_t before = std::clock();
    for (int round = 0; round < rounds; ++round) {
        QElapsedTimer clock;
        clock.start();
        step(round);
        waitForRest();
        times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
    }
    const double processor = 1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / rounds;
    std::sort(times.begin(), times.end());
    std::printf("%-36s %8.1f %8.1f %8.1f %8d\n", name, times[times.size() / 2], times.back(), processor, target);
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("usage: window_bench RUN\n", stderr);
        return 2;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    ui::prepareLook(ui::ColourScheme::Light);
    ui::Settings settings;
    ui::MainWindow window(settings);
    ui::Inspection& inspection = window.inspection();
    QObject::connect(&inspection, &ui::Inspection::problemFound,
                     [](const QString& message) { std::fprintf(stderr, "%s\n", qPrintable(message)); });
    window.resize(1920, 1080);
    window.show();
    window.open({.load = {.paths = {argv[1]}}});
    waitForRest();
    if (inspection.issue() == nullptr) {
        std::fputs("window_bench needs a run with issues\n", stderr);
        return 2;
    }

    ui::MatrixPanel& matrix = *window.runPage().matrix;
    const Rank ranks = inspection.opened().run->rankCount;
    const int rows = matrix.list().model()->rowCount();
    std::printf("%d ranks, %d rows\n%-36s %8s %8s %8s %8s\n", ranks, rows, "milliseconds", "median", "worst",
                "mean CPU", "target");
    measure("repaint the whole window", 16, 21, [&](int) { window.repaint(); });
    measure("select an issue", 100, std::min(rows, 21),
            [&](int round) { matrix.list().choose(matrix.list().model()->index((round + 1) % rows, 0)); });
    measure("zoom in", 100, 5, [&](int) { matrix.grid().zoom(2); });
    measure("pan", 16, 21, [&](int round) { matrix.grid().centreOn(ranks * (round + 0.5) / 21); });
    matrix.grid().fit();
    measure("filter to half of the ranks", 100, 9, [&](int round) {
        RankSet half;
        half.add(round, round + ranks / 2);
        inspection.filterToRanks(half);
    });
    measure("clear the filter", 100, 1, [&](int) { inspection.clearFilter(); });
    measure("search", 100, 9, [&](int round) { inspection.setFilter({.search = round % 2 == 0 ? "write" : "e"}); });
    inspection.clearFilter();
    waitForRest();
    measure("show or hide noise", 100, 8, [&](int round) { inspection.setFilter({.withNoise = round % 2 == 0}); });
    measure("merge alike ranks, or part them", 100, 8, [&](int) { matrix.byClass->toggle(); });
    return 0;
}
