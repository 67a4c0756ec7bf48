#pragma once

#include "core/formats/valgrind.h"

#include <unordered_map>

#include <pugixml.hpp>

namespace rankscope {

/// One top-level element of Valgrind's XML. Its stacks are most of its bytes and have mostly been seen before, so
/// they are cut out and looked up by a hash, and pugixml gets the small rest, with `<stack/>` in each one's place.
class ValgrindXmlElement {
public:
    /// False if a stack is not well-formed.
    bool cutOutStacks(std::string_view element, ReportSink& sink);
    /// False if the rest is not well-formed, even after escaping what Valgrind leaves unescaped.
    bool parseRest(ReportSink& sink);

    std::string_view rest() const { return rest_; }
    pugi::xml_node root() const { return tree_.first_child(); }
    /// In the order of their places.
    const std::vector<StackId>& stacks() const { return stacks_; }

private:
    std::optional<StackId> internStack(std::string_view stack, ReportSink& sink);
    std::uint64_t hashWithoutAddresses(std::string_view stack);

    /// A stack that was hashed, with NULs for its addresses. Comparing with it is quicker than finding and hashing.
    struct HashedStack {
        std::string masked;
        std::uint64_t hash;
    };

    pugi::xml_document tree_;
    std::vector<StackId> stacks_;
    std::string rest_;
    std::unordered_multimap<std::size_t, HashedStack> hashedByLength_;
    std::size_t hashedBytes_ = 0;
    std::string masked_;
};

} // namespace rankscope
