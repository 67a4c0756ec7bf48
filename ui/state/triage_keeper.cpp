#include "ui/state/triage_keeper.h"

#include "core/model/user_error.h"
#include "ui/widgets/plain_text.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QFileInfo>

namespace rankscope::ui {
namespace {

struct TriageReading {
    QString stamp;
    std::optional<Marks> marks;
    QString problem;
};

/// Reads the file unless it still has this stamp.
TriageReading readTriageIfChanged(const OpenRun& run, const QString& stamp) {
    const QFileInfo file(toQString(run.triagePath));
    TriageReading reading{.stamp = u"%1 %2"_s.arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch())};
    try {
        if (reading.stamp != stamp) {
            reading.marks = readMarks(run.triagePath, *run.run, *run.sources);
        }
    } catch (const UserError& error) {
        reading.problem = toQString(error.what());
    }
    return reading;
}

} // namespace

TriageKeeper::TriageKeeper() {
    // Polled, because a watcher is not told of what another machine writes to a shared file system.
    timer_.callOnTimeout(this, &TriageKeeper::look);
    timer_.start(std::chrono::seconds(1));
}

void TriageKeeper::attach(const OpenRun& run, bool sameRun) {
    looking_.abandon();
    if (!sameRun) {
        saving_.abandon();
        steps_.clear();
        stuck_ = false;
    }
    if (!sameRun || run.triagePath != run_.triagePath) {
        done_.clear();
        undone_.clear();
    }
    run_ = run;
    stamp_.clear();
    problem_.clear();
    look();
    retry();
}

Marks TriageKeeper::marks() const {
    Marks marks = run_.marks;
    for (const Step& step : steps_) {
        for (const MarkEdit& edit : step.edits) {
            Mark& mark = marks[edit.issueId];
            mark.state = edit.state.value_or(mark.state);
            mark.note = edit.note.value_or(mark.note);
            mark.regression = mark.regression && !edit.state;
        }
    }
    return marks;
}

void TriageKeeper::edit(std::vector<MarkEdit> edits) {
    if (run_.run && !edits.empty()) {
        stuck_ = false;
        queue({.edits = std::move(edits)});
    }
}

void TriageKeeper::undo() {
    if (!stuck_) {
        queue({.type = Step::Type::Undo});
        return;
    }
    steps_.pop_back();
    stuck_ = !steps_.empty();
    Q_EMIT changed();
}

void TriageKeeper::redo() {
    queue({.type = Step::Type::Redo});
}

void TriageKeeper::retry() {
    stuck_ = false;
    saveNext();
}

void TriageKeeper::saveElsewhere(const std::string& path) {
    run_.triagePath = path;
    done_.clear();
    undone_.clear();
    retry();
}

bool TriageKeeper::finish() {
    while (saving_.running()) {
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::WaitForMoreEvents);
    }
    return steps_.empty();
}

void TriageKeeper::queue(Step step) {
    steps_.push_back(std::move(step));
    saveNext();
    Q_EMIT changed();
}

void TriageKeeper::saveNext() {
    if (steps_.empty() || stuck_ || saving_.running()) {
        return;
    }
    const Step step = steps_.front();
    const std::vector<TriageChange>& history = step.type == Step::Type::Undo ? done_ : undone_;
    if (step.type != Step::Type::Edit && history.empty()) {
        steps_.pop_front();
        saveNext();
        return;
    }
    looking_.abandon();
    saving_.start(
        [run = run_, step, last = step.type == Step::Type::Edit ? TriageChange() : history.back()] {
            TriageChange change = step.type == Step::Type::Edit
                                      ? writeMarks(run.triagePath, *run.run, *run.sources, step.edits)
                                      : undoMarks(run.triagePath, last);
            return std::pair(std::move(change), readTriageIfChanged(run, {}));
        },
        [this, type = step.type](std::pair<TriageChange, TriageReading> result) {
            std::vector<TriageChange>& taken = type == Step::Type::Undo ? done_ : undone_;
            taken.resize(type == Step::Type::Edit || taken.empty() ? 0 : taken.size() - 1);
            (type == Step::Type::Undo ? undone_ : done_).push_back(std::move(result.first));
            if (result.second.marks) {
                run_.marks = std::move(*result.second.marks);
                stamp_ = result.second.stamp;
            }
            steps_.pop_front();
            saveNext();
            Q_EMIT changed();
            Q_EMIT saved();
        },
        [this](const QString& message) {
            stuck_ = true;
            Q_EMIT saveFailed(message);
        });
}

void TriageKeeper::look() {
    if (!run_.run || saving_.running() || looking_.running()) {
        return;
    }
    looking_.start([run = run_, stamp = stamp_] { return readTriageIfChanged(run, stamp); },
                   [this](TriageReading reading) {
                       if (std::exchange(stamp_, reading.stamp) == reading.stamp) {
                           return;
                       }
                       if (std::exchange(problem_, reading.problem) != reading.problem) {
                           Q_EMIT readProblem(problem_);
                       }
                       if (reading.marks && *reading.marks != run_.marks) {
                           run_.marks = std::move(*reading.marks);
                           Q_EMIT changed();
                           Q_EMIT changedByAnother();
                       }
                   });
}

} // namespace rankscope::ui
