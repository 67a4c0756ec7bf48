#include "core/source/work_tree.h"

#include <filesystem>

namespace rankscope {

std::string nearestFolderWith(const std::string& folder, const std::string& name) {
    std::error_code ignored;
    for (auto here = std::filesystem::weakly_canonical(folder, ignored); !here.empty(); here = here.parent_path()) {
        if (std::filesystem::exists(here / name, ignored)) {
            return here;
        }
        if (here == here.root_path()) {
            break;
        }
    }
    return {};
}

std::string workTreeOf(const std::string& folder) {
    return nearestFolderWith(folder, ".git");
}

} // namespace rankscope
