#include "tests/core/formats/fuzz_targets.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

/// RANKSCOPE_FUZZ_TARGET chooses the target. Without it, the targets are listed.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const target = std::getenv("RANKSCOPE_FUZZ_TARGET");
    if (target == nullptr) {
        for (const std::string_view name : rankscope::test::fuzzTargets()) {
            std::printf("%.*s\n", static_cast<int>(name.size()), name.data());
        }
        std::fflush(stdout);
        std::_Exit(0);
    }
    rankscope::test::runFuzzTarget(target, {reinterpret_cast<const char*>(data), size});
    return 0;
}
