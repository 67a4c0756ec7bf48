#pragma once

#include "ui/matrix/column_scale.h"
#include "ui/state/shown.h"

#include <QCache>

namespace rankscope::ui {

/// The grid's buckets and cells at the current zoom. Each row is worked out when it is first painted, and kept.
class GridData {
public:
    ColumnScale scale;

    void setShown(const ShownPointer& shown);
    bool empty() const { return !shown_ || shown_->columns->columns.empty(); }
    const Run& run() const { return *shown_->view.run; }
    const RankColumns& columns() const { return *shown_->columns; }
    bool byClass() const { return shown_ && shown_->columns != shown_->byRank; }

    const std::vector<RankColumn>& buckets() const;
    /// Valid until the next call.
    const std::vector<MatrixCell>& cells(const std::vector<const Issue*>& issues) const;
    /// The bucket, and its cell if there are issues, in words.
    QString describe(std::uint32_t bucket, const std::vector<const Issue*>& issues) const;

private:
    void dropIfRescaled() const;

    ShownPointer shown_;
    mutable std::uint32_t perBucket_ = 0;
    mutable std::vector<RankColumn> buckets_;
    /// By a row's leading issue and its number of issues. The cost is in cells.
    mutable QCache<std::pair<const Issue*, std::size_t>, std::vector<MatrixCell>> cells_{8'000'000};
};

} // namespace rankscope::ui
