#include "scene/io/mitsuba/document.h"

#include <fmt/format.h>

#include "scene/io/wording.h"
#include "scene/limits.h"

namespace twinray::io::mitsuba {
namespace {

template <typename Map>
std::vector<std::string_view> keys_of(const Map& map) {
  std::vector<std::string_view> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

}  // namespace

Document::Document(const SourceFile& file, Warnings& warnings) : file_(file), warnings_(warnings) {
  file.require_text();
  const std::string_view text = file.contents();
  const pugi::xml_parse_result result =
      xml_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const auto offset = static_cast<size_t>(result.offset);
    const bool is_cut_short = offset + 1 >= text.size() && result.status != pugi::status_no_document_element;
    Place{&file, offset}.fail(is_cut_short ? "the file is cut short"
                                           : fmt::format("invalid XML: {}", result.description()));
  }
  if (scene().tag() != "scene") scene().fail("this is not a Mitsuba scene: it does not start with <scene>");

  for (const pugi::xml_node node : xml_.document_element().children("default")) {
    const Element parameter(*this, node);
    defaults_.emplace(parameter.required_attribute("name"), node.attribute("value").value());
    read_.insert(node);
  }
  index_ids(xml_.document_element(), 0);
}

void Document::index_ids(pugi::xml_node parent, uint32_t depth) {
  if (depth > limits::nesting) Element(*this, parent).fail(nested_too_deeply());
  for (const pugi::xml_node node : parent.children()) {
    const Element element(*this, node);
    const std::string id = element.tag() == "ref" || element.tag() == "alias" ? "" : element.id();
    if (!id.empty() && !ids_.emplace(id, node).second) element.fail(fmt::format("repeated id {}", quote(id)));
    if (const std::string name = node.attribute("name").value(); name == "filename" || element.tag() == "include") {
      const auto file = element.attribute(name.empty() ? "filename" : "value");
      if (file && !file->empty()) file_names_.emplace_back(*file, element.place());
    }
    index_ids(node, depth + 1);
  }
}

void Document::warn_of_unread_children(pugi::xml_node parent) {
  if (skipped_.contains(parent)) return;
  for (const pugi::xml_node node : parent.children()) {
    if (read_.contains(node)) {
      warn_of_unread_children(node);
    } else if (node.type() == pugi::node_element) {
      Element(*this, node).ignore();
    }
  }
}

std::string Document::substitute(std::string_view text, const Place& place) const {
  std::string result;
  for (size_t dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
    result += text.substr(0, dollar);
    text.remove_prefix(dollar + 1);

    // Nothing marks the end of a name, so the longest that fits is meant. It is the last in sorted order.
    const auto match = std::find_if(defaults_.rbegin(), defaults_.rend(),
                                    [&](const auto& parameter) { return text.starts_with(parameter.first); });
    if (match == defaults_.rend()) place.fail(unknown_name("parameter", text, keys_of(defaults_)));
    result += match->second;
    text.remove_prefix(match->first.size());
  }
  return result += text;
}

pugi::xml_node Document::find_id(const std::string& id, const Place& place) const {
  const auto found = ids_.find(id);
  if (found == ids_.end()) place.fail(unknown_name("id", id, keys_of(ids_)));
  return found->second;
}

}  // namespace twinray::io::mitsuba
