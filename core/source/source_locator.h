#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rankscope {

/// From a path in a log to files on this machine. Folders are listed once, when first needed. Not thread-safe.
class SourceLocator {
public:
    /// `roots` are the user's own. The run folder and its git work tree are searched after them.
    SourceLocator(std::vector<std::string> roots, const std::string& runFolder);

    /// The files that share the longest tail with the recorded path: none, one, or several that fit equally well.
    std::vector<std::string> candidatesFor(const std::string& recorded);
    /// Why there were none, and what to do about it.
    std::string whyNotFound(const std::string& recorded) const;
    /// Keeps, in the user's settings, that this file and its neighbours are here. Throws a UserError if it cannot.
    void learn(const std::string& recorded, const std::string& local);

private:
    struct Tree {
        std::string root;
        std::optional<std::multimap<std::string, std::string>> filesByName;
        bool listedInPart = false;
    };

    std::vector<std::string> bestIn(std::vector<Tree>& trees, const std::string& recorded);
    static void list(Tree& tree);

    std::string project_;
    std::vector<Tree> given_;
    std::vector<Tree> nearby_;
};

} // namespace rankscope
