#include "app/command_line.h"
#include "ui/viewer.h"

int main(int argc, char** argv) {
    return rankscope::runCommandLine(argc, argv, [&](const rankscope::Invocation& call) {
        // Qt would take a run or a search text such as "-style" for an option of its own.
        return rankscope::runViewer(1, argv, {call.load, call.filter, call.sourceRoots, call.triagePath});
    });
}
