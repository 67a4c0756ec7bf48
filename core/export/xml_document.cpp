#include "core/export/xml_document.h"

#include "core/export/wording.h"

#include <sstream>

namespace rankscope {

pugi::xml_node addXmlText(pugi::xml_node parent, const char* name, std::string_view text) {
    pugi::xml_node child = parent.append_child(name);
    child.text().set(printable(text).c_str());
    return child;
}

void addXmlAttribute(pugi::xml_node node, const char* name, std::string_view text) {
    node.append_attribute(name).set_value(printable(text).c_str());
}

std::string xmlBytes(pugi::xml_document& document) {
    document.prepend_child(pugi::node_comment).set_value(exportMark);
    std::ostringstream bytes;
    document.save(bytes, "  ");
    return std::move(bytes).str();
}

} // namespace rankscope
