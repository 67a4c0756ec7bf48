#include "core/export/suppression_plan.h"

#include "core/export/wording.h"

#include <functional>

namespace rankscope {

SuppressionPlan planSuppressions(const View& view) {
    // Somebody who confirms what a rule took for noise wants to go on seeing it.
    const auto silent = [&](const Issue& issue) {
        const TriageState state = view.markOf(issue).state;
        return state == TriageState::NotAProblem || (issue.noise && state != TriageState::Confirmed);
    };
    Filter filter = view.filter;
    filter.withNoise = true;
    SuppressionPlan plan{applyFilter(view.run, filter, view.marks).issues};
    std::erase_if(plan.silenced, std::not_fn(silent));
    for (const Issue& issue : view.run->issues) {
        if (!silent(issue)) {
            plan.kept.push_back(&issue);
        }
    }
    return plan;
}

std::string suppressionHeading() {
    return std::string("# ") + exportMark + ". Silences library noise and the issues marked not-a-problem.\n";
}

std::string suppressionComment(const View& view, const Issue& issue) {
    const Mark& mark = view.markOf(issue);
    const std::string why = mark.state == TriageState::NotAProblem ? "not-a-problem" : "noise";
    const std::string detail = mark.note.empty() ? issue.noiseReason : mark.note;
    return "# " + printableLine(issue.title + " (" + issue.id + "), " + why + (detail.empty() ? "" : ": " + detail)) +
           "\n";
}

std::string overlapComment(const Issue& kept) {
    return "# Left out: its rule would also match " + printableLine(kept.title) + " (" + kept.id + ").\n";
}

} // namespace rankscope
