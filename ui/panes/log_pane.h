#pragma once

#include "core/load/log_excerpt.h"
#include "ui/panes/pane.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/placeholder.h"

class QCheckBox;

namespace rankscope::ui {

/// The original log at a report. It holds a few hundred lines, and reads on as the user scrolls.
class LogPane : public Pane {
    Q_OBJECT

public:
    explicit LogPane(Inspection& inspection);

private:
    struct Page {
        std::optional<std::size_t> hit; ///< Among the current issue's hits.
        LogPlace place;
        LogExcerpt excerpt;
        std::string keptText;
    };

    void refresh() override;
    void present(Page page);
    void fill();
    void readOn(int scrolledTo);
    void stepHit(int step);
    std::uint32_t processOfPage() const;

    QLabel* path_ = new ElidedLabel(Qt::ElideLeft);
    QLabel* position_ = new ElidedLabel;
    QLabel* problem_ = makeLabel();
    QToolButton* previous_ = makeIconButton(Glyph::Up, tr("Previous report of this issue"));
    QToolButton* next_ = makeIconButton(Glyph::Down, tr("Next report of this issue"));
    QCheckBox* onlyRank_;
    CodeView* view_ = new CodeView(tr("Log"));
    Placeholder* placeholder_;

    std::size_t wantedHit_ = 0;
    std::optional<LogPlace> wantedPlace_; ///< It goes before wantedHit_.
    Page page_;
    bool filling_ = false;
};

} // namespace rankscope::ui
