#include "ui/window/start_page.h"

#include "ui/look/theme.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plain_text.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace rankscope::ui {
namespace {

QLabel* makeStartSection(const QString& title) {
    QLabel* label = makeLabel(title);
    label->setFont(scaledFont(label->font(), 1.05, QFont::Bold));
    label->setContentsMargins(0, 22, 0, 0);
    return label;
}

} // namespace

QString nameOfPaths(const QStringList& paths) {
    const QString name = paths.value(0).section(u'/', -1, -1, QString::SectionSkipEmpty);
    return paths.size() > 1 ? StartPage::tr("%1 and %2 more").arg(name, QString::number(paths.size() - 1)) : name;
}

StartPage::StartPage() : recent_(new QVBoxLayout) {
    auto* buttons = new QHBoxLayout;
    const auto add = [&](const QString& caption, void (StartPage::*signal)()) {
        auto* button = new QPushButton(caption);
        button->setAutoDefault(true);
        connect(button, &QPushButton::clicked, this, signal);
        buttons->addWidget(button);
        return button;
    };
    QPushButton* open = add(tr("Open a run folder…"), &StartPage::folderWanted);
    open->setProperty("primary", true);
    add(tr("Open files or an index…"), &StartPage::filesWanted);
    add(tr("Try the demo"), &StartPage::demoWanted);
    buttons->addStretch();
    setFocusProxy(open);

    auto* column = new QWidget;
    column->setFixedWidth(42 * fontMetrics().height());
    auto* layout = new QVBoxLayout(column);
    layout->setSpacing(8);
    recent_->setSpacing(1);
    layout->addWidget(makeHeading());
    layout->addSpacing(14);
    layout->addLayout(buttons);
    layout->addWidget(dimmed(makeLabel(tr("Or drop a folder, a log or an archive on this window."))));
    layout->addWidget(makeStartSection(tr("Recent runs")));
    layout->addLayout(recent_);
    layout->addWidget(makeStartSection(tr("Record a job")));
    layout->addWidget(dimmed(makeLabel(tr("Any job's output will do. For the fullest logs, start it like this:"))));
    layout->addWidget(makeRecordCommand());

    QBoxLayout* page = stackUp(this, {}, nullptr);
    page->addStretch(2);
    page->addWidget(column, 0, Qt::AlignHCenter);
    page->addStretch(3);
}

QWidget* StartPage::makeHeading() {
    auto* icon = new QLabel;
    icon->setPixmap(applicationIcon().pixmap(64, 64));
    QLabel* name = makeLabel(u"rankscope"_s);
    name->setFont(scaledFont(font(), 2.1, QFont::Bold));
    auto* heading = new QWidget;
    auto* layout = new QGridLayout(heading);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setHorizontalSpacing(16);
    layout->setVerticalSpacing(0);
    layout->addWidget(icon, 0, 0, 2, 1);
    layout->addWidget(name, 0, 1, Qt::AlignBottom);
    layout->addWidget(dimmed(makeLabel(tr("What went wrong in an MPI job, on which ranks, and at which line."))), 1, 1,
                      Qt::AlignTop);
    layout->setColumnStretch(1, 1);
    return heading;
}

QWidget* StartPage::makeRecordCommand() {
    auto* command = new QLineEdit(u"mpiexec -n 8 rankscope record --tool memcheck -o run -- ./program"_s);
    command->setAccessibleName(tr("The command that records a job"));
    command->setReadOnly(true);
    command->setFont(codeFont());
    command->setTextMargins(4, 4, 4, 4);
    command->setCursorPosition(0);
    QAction* copy = command->addAction(iconOf(Glyph::Copy), QLineEdit::TrailingPosition);
    copy->setText(tr("Copy"));
    connect(copy, &QAction::triggered, this, [command] { copyText(command->text()); });
    return command;
}

void StartPage::setRecentRuns(const QList<QStringList>& runs) {
    clearLayout(recent_);
    if (runs.isEmpty()) {
        recent_->addWidget(dimmed(makeLabel(tr("The runs that you open will be listed here."))));
    }
    for (const QStringList& paths : runs) {
        auto* row = new QWidget;
        auto* layout = new QHBoxLayout(row);
        layout->setContentsMargins(0, 0, 0, 0);
        QToolButton* link = makeLinkButton(fontMetrics().elidedText(nameOfPaths(paths), Qt::ElideMiddle, 260));
        connect(link, &QToolButton::clicked, this, [this, paths] { Q_EMIT runWanted(paths); });
        auto* folder = new ElidedLabel(Qt::ElideLeft);
        folder->setText(paths.front().section(u'/', 0, -2));
        layout->addWidget(link);
        layout->addWidget(dimmed(folder), 1);
        recent_->addWidget(row);
    }
}

} // namespace rankscope::ui
