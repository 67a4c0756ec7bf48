#pragma once

#include <string>
#include <string_view>

#include <pugixml.hpp>

/// What the XML writers share. All text passes through printable(), since XML cannot hold control characters.
namespace rankscope {

pugi::xml_node addXmlText(pugi::xml_node parent, const char* name, std::string_view text);
void addXmlAttribute(pugi::xml_node node, const char* name, std::string_view text);
/// Adds exportMark first.
std::string xmlBytes(pugi::xml_document& document);

} // namespace rankscope
