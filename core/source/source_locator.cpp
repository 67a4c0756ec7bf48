#include "core/source/source_locator.h"

#include "core/model/text.h"
#include "core/source/work_tree.h"

#include <algorithm>
#include <deque>
#include <filesystem>

namespace rankscope {
namespace {

bool isRegularFile(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

std::string resolvedPath(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

std::ptrdiff_t commonTailLength(std::string_view left, std::string_view right) {
    const auto leftParts = split(left, '/');
    const auto rightParts = split(right, '/');
    return std::mismatch(leftParts.rbegin(), leftParts.rend(), rightParts.rbegin(), rightParts.rend()).first -
           leftParts.rbegin();
}

} // namespace

std::string normalisedPath(const std::string& recorded) {
    std::string path = recorded;
    std::replace(path.begin(), path.end(), '\\', '/');
    return std::filesystem::path(path).lexically_normal();
}

SourceLocator::SourceLocator(const std::vector<std::string>& roots, const std::string& runFolder,
                             std::size_t mostEntries)
    : mostEntries_(mostEntries), mappings_(readPathMappings()) {
    for (const std::string& root : roots) {
        given_.push_back({resolvedPath(root)});
    }
    if (runFolder.empty()) {
        return;
    }
    project_ = resolvedPath(runFolder);
    nearby_.push_back({project_});
    if (const std::string workTree = workTreeOf(project_); !workTree.empty() && workTree != project_) {
        project_ = workTree;
        nearby_.push_back({workTree});
    }
}

std::vector<std::string> SourceLocator::candidatesFor(const std::string& recorded) {
    const std::string path = normalisedPath(recorded);
    const bool here = path.starts_with('/') && isRegularFile(path);
    // A system header must not be taken for the project's file of the same name.
    if (here && path.starts_with("/usr/include/")) {
        return {path};
    }
    std::vector<std::string> given = bestIn(given_, path);
    if (given.size() == 1) {
        return given;
    }
    if (const std::string mapped = mappedPath(mappings_, path, project_); !mapped.empty()) {
        return {mapped};
    }
    if (!given.empty()) {
        return given;
    }
    return here ? std::vector{path} : bestIn(nearby_, path);
}

std::vector<std::string> SourceLocator::bestIn(std::vector<Tree>& trees, const std::string& recorded) const {
    std::map<std::ptrdiff_t, std::vector<std::string>> byTail;
    for (Tree& tree : trees) {
        // Trying each tail also finds what the listing leaves out: behind a link, or past its limit.
        std::string_view tail = recorded;
        do {
            const std::string path = tree.root + "/" + std::string(tail);
            if (!tail.starts_with('/') && !tail.starts_with("../") && isRegularFile(path)) {
                byTail[commonTailLength(path, recorded)].push_back(path);
            }
        } while (skipPast(tail, "/"));

        list(tree);
        const auto [first, last] = tree.filesByName->equal_range(std::string(baseName(recorded)));
        std::for_each(first, last, [&](const auto& file) {
            byTail[commonTailLength(file.second, recorded)].push_back(file.second);
        });
    }
    if (byTail.empty()) {
        return {};
    }
    std::vector<std::string> best = byTail.rbegin()->second;
    std::transform(best.begin(), best.end(), best.begin(), resolvedPath);
    std::sort(best.begin(), best.end());
    best.erase(std::unique(best.begin(), best.end()), best.end());
    return best;
}

void SourceLocator::list(Tree& tree) const {
    if (tree.filesByName) {
        return;
    }
    tree.filesByName.emplace();
    std::size_t entries = 0;
    // Breadth first, and a share for each folder, so that one folder full of logs does not use up the limit.
    const std::size_t mostInFolder = mostEntries_ / 10;
    for (std::deque<std::filesystem::path> folders{tree.root}; !folders.empty(); folders.pop_front()) {
        const std::size_t stop = std::min(entries + mostInFolder, mostEntries_);
        std::error_code error;
        std::filesystem::directory_iterator entry(folders.front(), error);
        for (; entry != std::filesystem::directory_iterator() && entries < stop; entry.increment(error), ++entries) {
            std::string name = entry->path().filename();
            if (entry->is_regular_file(error)) {
                tree.filesByName->emplace(std::move(name), entry->path());
            } else if (!name.starts_with('.') && !entry->is_symlink(error) && entry->is_directory(error)) {
                folders.push_back(entry->path());
            }
        }
        tree.listedInPart = tree.listedInPart || entries == stop;
        if (entries == mostEntries_) {
            break;
        }
    }
}

std::string SourceLocator::whyNotFound(const std::string& recorded) const {
    std::vector<std::string> places;
    for (const auto* trees : {&given_, &nearby_}) {
        for (const Tree& tree : *trees) {
            places.push_back(tree.root + (tree.listedInPart ? " (too large to search in full)" : ""));
        }
    }
    const std::string name(baseName(recorded));
    return (name == recorded ? "There is no " : recorded + " is not on this machine, and there is no ") + name +
           (places.empty() ? " here" : " under " + joined(places, " or ")) +
           ". Name the folder of the sources with --source-root.";
}

void SourceLocator::learn(const std::string& recorded, const std::string& local) {
    rememberPathMapping(normalisedPath(recorded), resolvedPath(local), project_);
    mappings_ = readPathMappings();
}

std::string SourceLocator::pathInProject(const std::string& local) const {
    std::vector<std::string> roots{workTreeOf(std::filesystem::path(local).parent_path())};
    for (const Tree& tree : given_) {
        roots.push_back(tree.root);
    }
    roots.push_back(project_);
    for (const std::string& root : roots) {
        if (std::string_view rest = local; !root.empty() && skip(rest, root + "/")) {
            return std::string(rest);
        }
    }
    return {};
}

} // namespace rankscope
