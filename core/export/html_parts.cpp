#include "core/export/html_parts.h"

#include "core/export/wording.h"
#include "core/model/qt_text.h"
#include "core/model/text.h"

#include <algorithm>

namespace rankscope {
namespace {

/// Ranks in columns: one each while they fit, else the same number in every column.
struct HtmlColumns {
    static constexpr Rank most = 64;
    static constexpr Rank mostWithText = 16;

    explicit HtmlColumns(Rank rankCount)
        : ranks(rankCount), ranksInEach(std::max(1, (rankCount + most - 1) / most)),
          count(static_cast<std::size_t>((rankCount + ranksInEach - 1) / ranksInEach)) {}

    std::size_t of(Rank rank) const { return static_cast<std::size_t>(rank / ranksInEach); }
    Rank firstIn(std::size_t column) const { return std::min(ranks, static_cast<Rank>(column) * ranksInEach); }
    bool withText() const { return ranks <= mostWithText; }

    Rank ranks;
    Rank ranksInEach;
    std::size_t count;
};

struct HtmlCell {
    std::string style;
    std::string text;
    std::string meaning;

    bool operator==(const HtmlCell&) const = default;
};

/// Where columns are narrow, equal neighbours become one element.
std::string htmlStrip(const HtmlColumns& columns, const std::vector<HtmlCell>& cells) {
    std::string html = R"(<td class="ranks"><div class="strip">)";
    for (std::size_t first = 0, end = 0; first < cells.size(); first = end) {
        const HtmlCell& cell = cells[first];
        for (end = first + 1; !columns.withText() && end < cells.size() && cells[end] == cell;) {
            ++end;
        }
        RankSet ranks;
        ranks.add(columns.firstIn(first), columns.firstIn(end) - 1);
        html += "<i class=\"" + cell.style + "\"" +
                (end - first > 1 ? " style=\"flex:" + std::to_string(end - first) + "\"" : "") +
                (cell.meaning.empty() ? "" : " title=\"" + ranksInWords(ranks, 0) + ": " + cell.meaning + "\"") + ">" +
                (columns.withText() ? cell.text : "") + "</i>";
    }
    return html + "</div></td>";
}

std::vector<HtmlCell> htmlCellsOfIssue(const Run& run, const Issue& issue, const HtmlColumns& columns) {
    std::vector<std::uint64_t> reports(columns.count);
    for (const Hit& hit : *issue.hits) {
        if (const Rank rank = hit.process == noProcess ? noRank : run.processes[hit.process].rank; rank != noRank) {
            reports.at(columns.of(rank)) += hit.count;
        }
    }
    std::vector<Rank> ranks(columns.count);
    issue.ranks.forEach([&](Rank rank) { ++ranks.at(columns.of(rank)); });
    std::vector<HtmlCell> cells(columns.count);
    for (std::size_t i = 0; i < columns.count; ++i) {
        const Rank all = columns.firstIn(i + 1) - columns.firstIn(i);
        if (ranks[i] > 0 && columns.ranksInEach == 1) {
            cells[i] = {"hit", reports[i] > 999 ? "1k+" : std::to_string(reports[i]), counted(reports[i], "report")};
        } else if (ranks[i] > 0) {
            cells[i] = ranks[i] == all ? HtmlCell{"hit", "", "all"} : HtmlCell{"hit some", "", "some"};
        }
    }
    return cells;
}

/// The gravest state among a column's ranks.
std::vector<HtmlCell> htmlCellsOfLogs(const Run& run, const HtmlColumns& columns) {
    const std::array<HtmlCell, 5> states{{{"", "", ""},
                                          {"absent", "&ndash;", "no log"},
                                          {"cut", "", "log cut off"},
                                          {"suspect", "?", "suspect"},
                                          {"culprit", "&times;", "ended the job"}}};
    std::vector<std::size_t> gravest(columns.count);
    for (Rank rank = 0; rank < columns.ranks; ++rank) {
        const std::uint32_t process = run.processOfRank(rank);
        const LogState log = process == noProcess ? LogState::None : run.processes[process].log;
        const std::size_t state = run.verdict.ranks.contains(rank)      ? 4
                                  : run.verdict.suspects.contains(rank) ? 3
                                  : log == LogState::CutOff             ? 2
                                  : log == LogState::None               ? 1
                                                                        : 0;
        gravest[columns.of(rank)] = std::max(gravest[columns.of(rank)], state);
    }
    std::vector<HtmlCell> cells;
    std::transform(gravest.begin(), gravest.end(), std::back_inserter(cells), [&](auto i) { return states.at(i); });
    return cells;
}

std::string htmlRuler(const HtmlColumns& columns) {
    const std::size_t step = columns.withText() ? 1 : (columns.count + 3) / 4;
    std::string html = columns.withText() ? R"(<th class="ranks"><div class="strip">)"
                                          : R"(<th class="ranks"><div class="strip ruler">)";
    for (std::size_t column = 0; column < columns.count; column += step) {
        html += "<b style=\"flex:" + std::to_string(std::min(step, columns.count - column)) + "\">" +
                std::to_string(columns.firstIn(column)) + "</b>";
    }
    return html + "</div></th>";
}

} // namespace

std::string htmlText(std::string_view text) {
    return toQString(printable(text)).toHtmlEscaped().toStdString();
}

std::string htmlSeverity(const Issue& issue) {
    return issue.noise ? "noise" : issue.role == Role::Consequence ? "follows" : std::string(nameOf(issue.severity));
}

std::string htmlMatrix(const View& view) {
    const Run& run = *view.run;
    const HtmlColumns columns(run.rankCount);
    const bool withRanks = columns.count > 0;
    std::string html = "<table class=\"matrix\">\n<thead><tr><th>Issue</th><th>Where</th><th>Ranks</th><th>State</th>" +
                       (withRanks ? htmlRuler(columns) : "") + "</tr></thead>\n<tbody>\n";
    if (withRanks) {
        html += R"(<tr class="logs"><td colspan="4">How each rank ended</td>)" +
                htmlStrip(columns, htmlCellsOfLogs(run, columns)) + "</tr>\n";
    }
    for (const Row& row : view.rows) {
        for (const std::size_t member : row.issues) {
            const Issue& issue = view.issues[member];
            html += "<tr class=\"" + htmlSeverity(issue) + (member == row.issues.front() ? "" : " member") +
                    R"("><td class="title"><a href="#i)" + htmlText(issue.id) + "\">" + htmlText(issue.title) +
                    "</a></td><td>" + htmlText(whereOf(issue)) + "</td><td>" + htmlText(ranksInBrief(run, issue)) +
                    "</td><td class=\"state\">" + stateInWords(view.markOf(issue)) + "</td>" +
                    (withRanks ? htmlStrip(columns, htmlCellsOfIssue(run, issue, columns)) : "") + "</tr>\n";
        }
    }
    html += "</tbody>\n</table>\n<p class=\"legend\">";
    for (const char* severity : {"fatal", "error", "warning", "follows"}) {
        html.append("<span class=\"title ").append(severity).append("\">").append(severity).append("</span>");
    }
    if (withRanks) {
        html +=
            R"(<span><i class="culprit">&times;</i> ended the job</span><span><i class="suspect">?</i> suspect</span>)"
            R"(<span><i class="cut"></i> log cut off</span><span><i class="absent">&ndash;</i> no log</span>)";
    }
    if (columns.ranksInEach > 1) {
        html += "<span>A column holds " + withCommas(static_cast<std::uint64_t>(columns.ranksInEach)) +
                " ranks. A half-height bar means some of them.</span>";
    }
    return html + "</p>\n";
}

} // namespace rankscope
