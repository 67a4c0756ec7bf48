#pragma once

#include "core/source/path_mappings.h"

#include <map>
#include <optional>

namespace rankscope {

/// With forward slashes, and without "." and the ".." that can be resolved.
std::string normalisedPath(const std::string& recorded);

/// From a path in a log to files on this machine. Folders are listed once, when first needed. Not thread-safe.
class SourceLocator {
public:
    static constexpr std::size_t mostEntriesInTree = 200'000;

    /// `roots` are the user's own. The run folder and its git work tree are searched after them.
    SourceLocator(const std::vector<std::string>& roots, const std::string& runFolder,
                  std::size_t mostEntries = mostEntriesInTree);

    /// The files that share the longest tail with the recorded path: none, one, or several that fit equally well.
    std::vector<std::string> candidatesFor(const std::string& recorded);
    /// Why there were none, and what to do about it.
    std::string whyNotFound(const std::string& recorded) const;
    /// Keeps, in the user's settings, that this file and its neighbours are here. Throws a UserError if it cannot.
    void learn(const std::string& recorded, const std::string& local);
    /// A local file's path within its git work tree, else within the folder that it was found under; else empty.
    std::string pathInProject(const std::string& local) const;

private:
    struct Tree {
        std::string root;
        std::optional<std::multimap<std::string, std::string>> filesByName;
        bool listedInPart = false;
    };

    std::vector<std::string> bestIn(std::vector<Tree>& trees, const std::string& recorded) const;
    void list(Tree& tree) const;

    std::size_t mostEntries_;
    std::string project_;
    std::vector<Tree> given_;
    std::vector<Tree> nearby_;
    std::vector<PathMapping> mappings_;
};

} // namespace rankscope
