#pragma once

#include "ui/state/shown.h"
#include "ui/widgets/badge_delegate.h"

#include <QAbstractItemModel>

namespace rankscope::ui {

/// The text columns of the matrix. A row that folds several issues has them as its children.
class IssueModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Title, Where, Ranks, Count, State, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    void setShown(const ShownPointer& shown);
    /// The leading one first.
    std::vector<const Issue*> issuesAt(const QModelIndex& index) const;
    /// For the issue that leads a folded row, that row.
    QModelIndex indexOf(const std::string& issueId) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::span<const std::size_t> membersAt(const QModelIndex& index) const;
    QString textAt(const QModelIndex& index) const;
    QString ranksOf(std::span<const std::size_t> members) const;
    Decor decorAt(const QModelIndex& index) const;
    QString tipAt(const QModelIndex& index) const;
    QVariant sortKeyAt(const QModelIndex& index) const;

    ShownPointer shown_;
};

/// The one that gives a folded row its colour.
const Issue& worstOf(const std::vector<const Issue*>& issues);
Badge badgeOf(const Mark& mark);

} // namespace rankscope::ui
