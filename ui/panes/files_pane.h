#pragma once

#include "ui/panes/pane.h"
#include "ui/widgets/parts.h"

#include <QAbstractTableModel>

namespace rankscope::ui {

/// A run's files. Until it is sorted, those that need attention come first.
class FileModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Path, Status, Ranks, Size, Note, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setRun(const RunPointer& run);
    /// In Run::files.
    std::uint32_t fileAt(const QModelIndex& index) const { return order_.at(static_cast<std::size_t>(index.row())); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    RunPointer run_;
    std::vector<std::uint32_t> order_;
};

class FilesPane : public Pane {
    Q_OBJECT

public:
    explicit FilesPane(Inspection& inspection);

private:
    void refresh() override;
    void showNote(const QModelIndex& index);

    FileModel* files_ = new FileModel(this);
    QTreeView* table_;
    QWidget* footer_ = new QWidget;
    QLabel* note_ = makeLabel();
    QToolButton* copy_ = makeLinkButton(tr("Copy the command"));
    QString command_;
};

} // namespace rankscope::ui
