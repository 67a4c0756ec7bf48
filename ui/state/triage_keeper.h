#pragma once

#include "core/load/run_triage.h"
#include "ui/state/background.h"
#include "ui/state/open_run.h"

#include <QTimer>

#include <deque>

namespace rankscope::ui {

/// The open run's states and notes. An edit shows at once, is saved in the background, and stays if saving fails.
class TriageKeeper : public QObject {
    Q_OBJECT

public:
    TriageKeeper();

    /// Edits that are not yet saved, and what can be undone, stay if it is the same run read again.
    void attach(const OpenRun& run, bool sameRun);
    const std::string& path() const { return run_.triagePath; }
    Marks marks() const;

    void edit(std::vector<MarkEdit> edits);
    void undo();
    void redo();
    bool canUndo() const { return !steps_.empty() || !done_.empty(); }
    bool canRedo() const { return steps_.empty() && !undone_.empty(); }

    bool hasUnsaved() const { return !steps_.empty(); }
    void retry();
    void saveElsewhere(const std::string& path);
    /// Waits for the saving that is under way. False if edits remain that could not be saved.
    bool finish();

Q_SIGNALS:
    void changed();
    void saved();
    void changedByAnother();
    void saveFailed(const QString& message);
    /// Empty once the file can be read again.
    void readProblem(const QString& message);

private:
    struct Step {
        enum class Type : std::uint8_t { Edit, Undo, Redo };
        Type type = Type::Edit;
        std::vector<MarkEdit> edits;
    };

    void queue(Step step);
    void saveNext();
    void look();

    OpenRun run_; ///< Its marks are the file's.
    std::deque<Step> steps_;
    std::vector<TriageChange> done_;
    std::vector<TriageChange> undone_;
    bool stuck_ = false;
    QString stamp_;
    QString problem_;
    QTimer timer_;
    Background saving_;
    Background looking_;
};

} // namespace rankscope::ui
