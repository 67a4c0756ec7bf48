#include "app/commands.h"
#include "app/issue_table.h"
#include "app/open_run.h"
#include "core/export/writers.h"
#include "core/model/text.h"

namespace rankscope {

int runDiff(const Invocation& call) {
    OpenRun open(call);
    const auto [before, after, diff] = compareWithBaseline(call, open);
    if (call.format == "json") {
        printResult(diffAsJson(diff, before, after));
        for (const std::string& caution : diff.cautions) {
            printWarning(caution);
        }
        return exitDone;
    }

    Page page;
    page.paragraph(withCommas(diff.added.size()) + " new, " + withCommas(diff.fixed.size()) + " fixed, " +
                       withCommas(diff.persisting.size()) + " persisting.",
                   Ink::Bold);
    page.paragraph(joined(diff.cautions, "\n"), Ink::Yellow);
    std::vector<Page::TableRow> table;
    const auto addRow = [&](const Page::Cell& group, const View& view, const Issue& issue) {
        table.push_back(issueTableRow(view, issue, issue.title));
        Page::Cell& first = table.back().cells.front();
        first = {group.text + " " + first.text, group.ink};
    };
    for (const Issue& issue : diff.added) {
        addRow({"new       ", Ink::Red}, after, issue);
    }
    for (const Issue& issue : diff.fixed) {
        addRow({"fixed     ", Ink::Green}, before, issue);
    }
    for (const PersistingIssue& issue : diff.persisting) {
        addRow({"persisting"}, after, issue.after);
        if (const std::string change = describeChange(issue); !change.empty()) {
            table.back().remarks.push_back(change);
        }
    }
    if (!table.empty()) {
        page.gap();
        page.table(table);
    }
    if (after.hiddenNoise + before.hiddenNoise > 0) {
        page.gap();
        page.paragraph("Library noise was not compared. --all compares it too.");
    }
    page.print();
    return exitDone;
}

} // namespace rankscope
