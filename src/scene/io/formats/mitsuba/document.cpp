#include "scene/io/formats/mitsuba/document.h"

#include <fmt/format.h>

#include "scene/common/limits.h"
#include "scene/io/common/messages.h"

namespace twinray::io::mitsuba {
namespace {

/// Converts a name such as "intIOR" to "int_ior".
std::string snake_case(std::string_view name) {
  std::string result;
  bool follows_small_letter = false;
  for (const char letter : name) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    if (is_capital && follows_small_letter) result += '_';
    result += is_capital ? static_cast<char>(letter - 'A' + 'a') : letter;
    follows_small_letter = letter >= 'a' && letter <= 'z';
  }
  return result;
}

bool is_legacy_version(const Element& top) {
  const std::string version = top.required_attribute("version");
  if (version.find('.') != 1 || version[0] < '0' || version[0] > '3') {
    top.fail(fmt::format("the scene is for Mitsuba {}, but only versions up to 3 can be read", quote(version)));
  }
  return version[0] < '2';
}

}  // namespace

Document::Document(const SourceFile& file, const Selection& selection, Importer& importer)
    : importer_(importer),
      includes_(file, importer),
      search_path_{file.path().parent_path()},
      parameters_(selection.defines.begin(), selection.defines.end()) {
  for (const auto& define : selection.defines) unused_defines_.insert(define.first);
  parse(file);
  for (const std::string& name : unused_defines_) {
    importer.warnings().add(file.path().string(), fmt::format("the parameter {} is not used", quote(name)));
  }
}

size_t Document::parse(const SourceFile& source) {
  source.require_text();
  File& file = files_[&source];
  file.source = &source;
  const std::string_view text = source.contents();
  const pugi::xml_parse_result result =
      file.xml.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const auto offset = static_cast<size_t>(result.offset);
    const bool is_cut_short = offset + 1 >= text.size() && result.status != pugi::status_no_document_element;
    SourceLocation{&source, offset}.fail(is_cut_short ? "the file is cut short"
                                                      : fmt::format("invalid XML: {}", result.description()));
  }
  files_by_root_[file.xml.root()] = &file;

  const pugi::xml_node top = file.xml.document_element();
  const Element element(*this, top);
  if (top_.empty()) top_ = top;
  if (scene().tag() != "scene") scene().fail("this is not a Mitsuba scene: it does not start with <scene>");
  file.is_legacy = top == top_ || element.attribute("version") ? is_legacy_version(element) : file_of(top_).is_legacy;

  for (const pugi::xml_node node : top.children("default")) {
    const Element parameter(*this, node);
    parameters_.emplace(parameter.required_attribute("name"), node.attribute("value").value());
    read_.insert(node);
  }
  return prepare(top, 0);
}

size_t Document::prepare(pugi::xml_node node, uint32_t depth) {
  const Element element(*this, node);
  if (depth > limits::nesting) element.fail(nested_too_deeply());
  if (node.type() != pugi::node_element || element.tag() == "default") return 0;
  for (const pugi::xml_attribute attribute : node.attributes()) element.attribute(attribute.name());
  if (pugi::xml_attribute name = node.attribute("name"); !name.empty() && element.is_legacy()) {
    name.set_value(snake_case(element.required_attribute("name")).c_str());
  }

  const auto name_as = [&](const std::string& id, pugi::xml_node target) {
    if (!id.empty() && !ids_.emplace(id, target).second) element.fail(fmt::format("repeated id {}", quote(id)));
  };
  if (element.tag() == "include") {
    include(element, node);
  } else if (element.tag() == "alias") {
    name_as(element.required_attribute("as"), find_id(element.id(), element.location()));
    read_.insert(node);
  } else if (element.tag() == "path") {
    search_path_.push_back(element.location().path_of(element.required_attribute("value")));
    read_.insert(node);
  } else if (element.tag() != "ref") {
    name_as(element.id(), node);
  }
  // Even a file that is not read must not be written over.
  if (element.attribute("name") == "filename" && !element.attribute("value").value_or("").empty()) {
    importer_.add_dependency(element.location().path_of(element.file_name("value")));
  }

  size_t count = 1;
  for (const pugi::xml_node child : node.children()) count += prepare(child, depth + 1);
  return count;
}

void Document::include(const Element& element, pugi::xml_node node) {
  const SourceFile& source = includes_.include(element.file_path("filename"), element.location(),
                                               [this](const SourceFile& file) { return parse(file); });
  included_[node] = files_.at(&source).xml.document_element();
}

std::vector<pugi::xml_node> Document::children_of(pugi::xml_node parent) {
  std::vector<pugi::xml_node> children;
  append_children(parent, children);
  return children;
}

void Document::append_children(pugi::xml_node parent, std::vector<pugi::xml_node>& children) {
  for (const pugi::xml_node node : parent.children()) {
    const auto included = included_.find(node);
    if (included == included_.end()) {
      if (node.type() == pugi::node_element) children.push_back(node);
    } else if (Element(*this, included->second).tag() == "scene") {
      const Importer::NestingGuard guard(importer_, Element(*this, node).location());
      append_children(included->second, children);
    } else {
      children.push_back(included->second);
    }
  }
}

void Document::warn_of_unread_children(pugi::xml_node parent) {
  if (!skipped_.insert(parent).second) return;
  const Importer::NestingGuard guard(importer_, Element(*this, parent).location());
  for (const pugi::xml_node node : children_of(parent)) {
    if (read_.contains(node)) {
      warn_of_unread_children(node);
    } else {
      Element(*this, node).ignore();
    }
  }
}

std::string Document::substitute(std::string_view text, const SourceLocation& location) {
  std::string result;
  for (size_t dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
    result += text.substr(0, dollar);
    text.remove_prefix(dollar + 1);

    // Nothing marks the end of a name, so the longest that fits is meant. It is the last in sorted order.
    const auto match = std::find_if(parameters_.rbegin(), parameters_.rend(),
                                    [&](const auto& parameter) { return text.starts_with(parameter.first); });
    if (match == parameters_.rend()) location.fail(unknown_name("parameter", text, keys_of(parameters_)));
    result += match->second;
    unused_defines_.erase(match->first);
    text.remove_prefix(match->first.size());
  }
  return result += text;
}

pugi::xml_node Document::find_id(const std::string& id, const SourceLocation& location) const {
  const auto found = ids_.find(id);
  if (found == ids_.end()) location.fail(unknown_name("id", id, keys_of(ids_)));
  return found->second;
}

std::string Document::search_for(const std::string& name, const SourceLocation& location) const {
  if (importer_.access().find_in_any_case(location.path_of(name))) return name;
  for (const std::filesystem::path& folder : search_path_) {
    std::error_code ignored;
    const std::filesystem::path path = absolute(folder / name, ignored);
    if (importer_.access().find_in_any_case(location.path_of(path))) return path;
  }
  return name;
}

}  // namespace twinray::io::mitsuba
