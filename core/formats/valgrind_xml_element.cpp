#include "core/formats/valgrind_xml_element.h"

#include "core/model/hash.h"
#include "core/model/limits.h"
#include "core/model/scan.h"
#include "core/model/text.h"

namespace rankscope {
namespace {

constexpr std::size_t notFound = std::string_view::npos;

bool loadXml(pugi::xml_document& tree, std::string_view text) {
    return tree.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_embed_pcdata,
                            pugi::encoding_utf8);
}

/// Valgrind copies thread names, paths and comments, and old versions template names too, without escaping them.
std::string withTextEscaped(std::string text) {
    for (const std::string name : {"threadname", "usercomment", "path", "what", "auxwhat", "text", "line", "arg"}) {
        const std::string opening = "<" + name + ">";
        const std::string closing = "</" + name + ">";
        std::string escaped;
        std::string_view rest = text;
        for (auto at = rest.find(opening); at != notFound; at = rest.find(opening)) {
            const std::size_t begin = at + opening.size();
            const std::size_t end = std::min(rest.find(closing, begin), rest.size());
            const std::string_view content = rest.substr(begin, end - begin);
            escaped += rest.substr(0, begin);
            // Text over several lines is rather what is left of two elements.
            const bool oneLine = !contains(trimmed(content), "\n") || name == "usercomment";
            for (const char c : content) {
                escaped += c == '<' && oneLine ? std::string_view("&lt;") : std::string_view(&c, 1);
            }
            rest.remove_prefix(end);
        }
        text = escaped.append(rest);
    }
    return text;
}

bool isTooDeep(pugi::xml_node node, int depth) {
    for (pugi::xml_node child = node.first_child(); child; child = child.next_sibling()) {
        if (depth >= limits::xmlDepth || isTooDeep(child, depth + 1)) {
            return true;
        }
    }
    return false;
}

/// Whether `text` equals `masked`, which is as long, but for text where that has NULs.
bool equalButForNuls(std::string_view text, std::string_view masked) {
    // Without branches, so that the compiler turns it into vector code.
    unsigned char differs = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto fillsGap = static_cast<unsigned char>((masked[i] == '\0') & (text[i] != '<'));
        differs |= static_cast<unsigned char>(text[i] != masked[i]) & (fillsGap ^ 1);
    }
    return differs == 0;
}

Frame frameOfXml(pugi::xml_node frame) {
    std::string file = frame.child_value("file");
    if (const std::string_view folder = frame.child_value("dir");
        !folder.empty() && !file.empty() && !file.starts_with('/')) {
        file.insert(0, std::string(folder) + "/");
    }
    std::string_view address = frame.child_value("ip");
    skip(address, "0x");
    return valgrindFrame(frame.child_value("fn"), frame.child_value("obj"), std::move(file),
                         parseNumber(frame.child_value("line")).value_or(0), parseNumber(address, 16).value_or(0));
}

} // namespace

bool ValgrindXmlElement::cutOutStacks(std::string_view element, ReportSink& sink) {
    constexpr std::string_view closing = "</stack>";
    stacks_.clear();
    rest_.clear();
    std::size_t done = 0;
    for (auto begin = scanFor(element, "<stack>"); begin != notFound; begin = scanFor(element, "<stack>", done)) {
        const std::size_t end = scanFor(element, closing, begin);
        const auto stack =
            end == notFound ? std::nullopt : internStack(element.substr(begin, end + closing.size() - begin), sink);
        if (!stack) {
            return false;
        }
        stacks_.push_back(*stack);
        rest_.append(element.substr(done, begin - done)).append("<stack/>");
        done = end + closing.size();
    }
    rest_ += element.substr(done);
    return true;
}

bool ValgrindXmlElement::parseRest(ReportSink& sink) {
    if (!loadXml(tree_, rest_) && !loadXml(tree_, withTextEscaped(rest_))) {
        return false;
    }
    if (isTooDeep(root(), 1)) {
        sink.damaged("XML is nested more than " + std::to_string(limits::xmlDepth) + " deep");
        return false;
    }
    return true;
}

std::optional<StackId> ValgrindXmlElement::internStack(std::string_view stack, ReportSink& sink) {
    // A stack is remembered without its addresses, unless its frames keep them; then it is remembered with them.
    const std::uint64_t maskedHash = hashWithoutAddresses(stack);
    if (const auto known = sink.recall(maskedHash)) {
        return known;
    }
    const std::uint64_t wholeHash = hashOf(stack, 1);
    if (const auto known = sink.recall(wholeHash)) {
        return known;
    }
    if (!loadXml(tree_, stack)) {
        return std::nullopt;
    }
    std::vector<Frame> frames;
    bool keepsAddresses = false;
    for (const pugi::xml_node frame : root().children("frame")) {
        frames.push_back(frameOfXml(frame));
        keepsAddresses = keepsAddresses || frames.back().offset != 0;
    }
    const StackId id = sink.intern(frames);
    sink.remember(keepsAddresses ? wholeHash : maskedHash, id);
    return id;
}

std::uint64_t ValgrindXmlElement::hashWithoutAddresses(std::string_view stack) {
    std::size_t sameLength = 0;
    for (auto [known, end] = hashedByLength_.equal_range(stack.size()); known != end; ++known, ++sameLength) {
        if (equalButForNuls(stack, known->second.masked)) {
            return known->second.hash;
        }
    }
    constexpr std::string_view opening = "<ip>0x";
    masked_ = stack;
    for (auto at = scanFor(stack, opening); at != notFound; at = scanFor(stack, opening, at)) {
        for (at += opening.size(); at < stack.size() && isHexDigit(stack[at]); ++at) {
            masked_[at] = '\0';
        }
    }
    const std::uint64_t hash = hashOf(masked_);
    constexpr std::size_t mostOfOneLength = 4;
    constexpr std::size_t mostBytes = std::size_t{2} << 20;
    if (sameLength < mostOfOneLength && hashedBytes_ + stack.size() <= mostBytes) {
        hashedBytes_ += stack.size();
        hashedByLength_.emplace(stack.size(), HashedStack{masked_, hash});
    }
    return hash;
}

} // namespace rankscope
