#pragma once

#include "ui/panes/pane.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/placeholder.h"

namespace rankscope::ui {

class FindBar;
class NoticeList;

/// The source at the current frame, with a mark for each issue in the file.
class SourcePane : public Pane {
    Q_OBJECT

public:
    /// `editorCommand` is the setting, which it asks for if it is empty.
    SourcePane(Inspection& inspection, QString& editorCommand);

    FindBar& findBar() const { return *find_; }

    QAction* const back;
    QAction* const forward;
    QAction* const openInEditor;
    QAction* const locate;

protected:
    void changeEvent(QEvent* event) override;

private:
    struct Visit {
        Frame frame;
        QString remark;
        Tone tone = Tone::Accent;
    };

    void refresh() override;
    QWidget* makeHeader();
    void followIssue();
    void visit(const Frame& frame, const QString& caption);
    void travel(int steps);
    void present(const SourcePointer& source);
    void explainAbsence(const Source& source);
    void highlight();
    void showMarks();
    void selectIssueAt(int row);
    void learn(const std::string& localPath);
    void startEditor();

    QString& editorCommand_;
    QLabel* name_ = new ElidedLabel;
    QLabel* folder_ = new ElidedLabel(Qt::ElideLeft);
    NoticeList* warnings_;
    CodeView* view_ = new CodeView(tr("Source"));
    Placeholder* placeholder_ = new Placeholder(view_);
    FindBar* find_;

    std::vector<Visit> history_;
    std::size_t position_ = 0;
    std::optional<Visit> visit_; ///< Empty for an issue with no location.
    SourcePointer source_;       ///< What the view holds.
    std::string recordedFile_;   ///< The logs' name for it.
    std::map<std::pair<SourcePointer, SourceTheme>, Highlighting> colours_;
    Background highlighting_;
    Background learning_;
};

} // namespace rankscope::ui
