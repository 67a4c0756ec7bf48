#include "ui/window/verdict_banner.h"

#include "ui/look/theme.h"
#include "ui/widgets/plain_text.h"

#include <QAction>
#include <QGridLayout>
#include <QPainter>
#include <QToolButton>

namespace rankscope::ui {

VerdictBanner::VerdictBanner(Inspection& inspection)
    : showEvidence(new QAction(tr("&Evidence"), this)), inspection_(inspection) {
    setAccessibleName(tr("Verdict"));
    verdict_->setFont(scaledFont(font(), 1.2, QFont::Bold));
    showEvidence->setCheckable(true);
    showEvidence->setShortcut(Qt::CTRL | Qt::Key_I);
    showEvidence->setToolTip(tr("The lines of the logs that the verdict rests on"));
    toggle_->setDefaultAction(showEvidence);
    toggle_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* pieces = new QVBoxLayout(evidence_);
    pieces->setContentsMargins(0, 3, 0, 0);
    pieces->setSpacing(0);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(54, 9, 10, 10);
    layout->setVerticalSpacing(3);
    layout->addWidget(verdict_, 0, 0);
    layout->addWidget(dimmed(reading_), 1, 0);
    layout->addWidget(toggle_, 0, 1, 2, 1, Qt::AlignVCenter);
    layout->addWidget(evidence_, 2, 0, 1, 2);
    layout->setColumnStretch(0, 1);

    const auto unfold = [this](bool open) {
        evidence_->setVisible(open && showEvidence->isEnabled());
        showEvidence->setIcon(iconOf(open ? Glyph::Up : Glyph::Down));
    };
    unfold(false);
    connect(showEvidence, &QAction::toggled, this, unfold);
    connect(showEvidence, &QAction::enabledChanged, this, [this, unfold] { unfold(showEvidence->isChecked()); });
    connect(showEvidence, &QAction::triggered, this, [this] { toggledByUser_ = true; });
    connect(&inspection, &Inspection::runChanged, this, &VerdictBanner::showVerdict);
}

void VerdictBanner::showVerdict() {
    const View& view = inspection_.shown()->view;
    const Verdict& verdict = view.run->verdict;
    glyph_ = glyphOf(verdict.outcome);
    verdict_->setText(toQString(verdict.text));
    reading_->setText(toQString(describeReading(*view.run)).replace(u" -> "_s, u" → "_s));
    setAccessibleDescription(verdict_->text());

    clearLayout(evidence_->layout());
    for (const Evidence& evidence : verdict.evidence) {
        evidence_->layout()->addWidget(makeEvidenceRow(evidence, *view.run));
    }
    showEvidence->setEnabled(!verdict.evidence.empty());
    showEvidence->setIconText(tr("Evidence (%1)").arg(verdict.evidence.size()));
    toggle_->setVisible(!verdict.evidence.empty());
    if (!toggledByUser_) {
        // Open where that does not push rows of the matrix out of sight.
        const auto lines = static_cast<int>(view.rows.size() + verdict.evidence.size());
        showEvidence->setChecked(lines * (fontMetrics().height() + 8) < window()->height() / 2 - 130);
    }
    update();
}

QWidget* VerdictBanner::makeEvidenceRow(const Evidence& evidence, const Run& run) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 0, 0);
    row->setMinimumHeight(fontMetrics().height() + 5);
    auto* text = new ElidedLabel;
    text->setText(toQString(evidence.text));
    layout->addWidget(text);
    if (evidence.place || !evidence.issueId.empty()) {
        const QString path = evidence.place ? toQString(run.files[evidence.place->file].path) : QString();
        QToolButton* link = makeLinkButton(
            evidence.place
                ? fontMetrics().elidedText(path + u':' + QString::number(evidence.place->line), Qt::ElideLeft, 300)
                : tr("Show"));
        connect(link, &QToolButton::clicked, this, [this, evidence] {
            inspection_.select(evidence.issueId);
            if (evidence.place) {
                Q_EMIT inspection_.logWanted(evidence.place);
            }
        });
        layout->addWidget(link);
    }
    layout->addStretch();
    return row;
}

void VerdictBanner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor colour = colourOf(glyph_);
    painter.fillRect(rect(), theme().tint(colour, 0.075));
    painter.fillRect(0, height() - 1, width(), 1, theme().tint(colour, 0.22));
    paintGlyph(painter, QRect(14, 13, 28, 28), glyph_, colour);
}

} // namespace rankscope::ui
