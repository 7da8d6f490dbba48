#pragma once

#include <pugixml.hpp>

#include <optional>
#include <string>
#include <vector>

#include "base/field.h"
#include "scene/io/common/source_file.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::mitsuba {

class Document;

/// An XML element: an object such as <shape>, or one of its properties, such as <float name="radius">.
class Element {
 public:
  Element(Document& document, pugi::xml_node node) : document_(&document), node_(node) {}

  std::string_view tag() const { return node_.name(); }
  Place place() const;

  /// Whether its file is from before version 2.
  bool is_old() const;

  /// Has every $name replaced by its default.
  std::optional<std::string> attribute(const char* name) const;
  std::string required_attribute(const char* name) const;
  std::string type() const { return required_attribute("type"); }
  std::string id() const { return attribute("id").value_or(""); }

  /// For the attribute's file, wherever Mitsuba would look for it: the name to find at this element's place.
  std::string file_name(const char* attribute_name) const;

  // These follow a <ref>, and count what they return as read.
  std::vector<Element> children() const;
  std::vector<Element> children(std::string_view tag) const;
  std::optional<Element> child(std::string_view tag) const;
  std::optional<Element> property(std::string_view name) const;
  Element required_property(std::string_view name) const;

  /// All at any depth below it that have this type. They do not count as read.
  std::vector<Element> descendants_of_type(std::string_view type) const;

  /// The finite numbers in an attribute, which are separated by commas, colons or spaces.
  std::vector<double> numbers(const char* attribute_name) const;
  double number(const char* attribute_name) const;

  /// From an attribute with three numbers, or one for all three.
  DVec3 triple(const char* attribute_name) const;

  /// From the attribute "value", or else from "x", "y" and "z".
  DVec3 vector(double fallback = 0) const;

  // The values of properties.
  double number_or(std::string_view name, double fallback) const;
  int64_t integer_or(std::string_view name, int64_t fallback, const Range& range) const;
  bool boolean_or(std::string_view name, bool fallback) const;
  std::string string_or(std::string_view name, std::string_view fallback) const;

  /// The position of the property's value, in any letter case, among the names.
  size_t choice_or(std::string_view name, std::string_view fallback,
                   std::initializer_list<std::string_view> names) const;

  /// Counts as read those properties, which change nothing that an image converges to.
  void accept(std::initializer_list<std::string_view> names) const;

  /// The same, for those of them that are numbers of this value, at which they do nothing.
  void accept_at(double neutral, std::initializer_list<std::string_view> names) const;

  /// Counts all that is inside as read, for an element whose loss another warning covers.
  void skip_contents() const;

  /// Warns that this element, with all that is inside it, is left out.
  void ignore() const;

  /// As in: <float name="alpha">.
  std::string describe() const;

  Importer& importer() const;
  void corrected(const Correction& correction) const;
  void note(const std::string& text) const;
  void warn(std::string_view text) const;
  [[noreturn]] void fail(std::string_view cause) const { place().fail(cause); }

  /// Returns the parameters, unless they are invalid.
  template <HasFields Parameters>
  Parameters checked(Parameters parameters) const {
    if (const auto problem = find_problem(parameters)) fail(describe() + ": " + problem->describe());
    return parameters;
  }

  bool operator<(const Element& other) const { return node_ < other.node_; }
  bool operator==(const Element& other) const { return node_ == other.node_; }

 private:
  /// The child itself, or what it refers to.
  Element resolve(pugi::xml_node child) const;
  Element take(pugi::xml_node child) const;

  Document* document_;
  pugi::xml_node node_;
};

}  // namespace twinray::io::mitsuba
