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
  SourceLocation location() const;

  /// Whether the element's file is for a Mitsuba from before version 2.
  bool is_legacy() const;

  /// Returns an attribute, with every $name replaced by the parameter's value.
  std::optional<std::string> attribute(const char* name) const;
  std::string required_attribute(const char* name) const;
  std::string type() const { return required_attribute("type"); }
  std::string id() const { return attribute("id").value_or(""); }

  /// Looks for the file that an attribute names wherever Mitsuba would, and returns the name to pass to this element's
  /// SourceLocation::find().
  std::string file_name(const char* attribute_name) const;

  /// Returns the path of the file that an attribute names, and fails unless it exists and may be read.
  std::filesystem::path file_path(const char* attribute_name) const;

  // These five follow a <ref>, and mark what they return as read.
  std::vector<Element> children() const;
  std::vector<Element> children(std::string_view tag) const;
  std::optional<Element> child(std::string_view tag) const;
  std::optional<Element> property(std::string_view name) const;
  Element required_property(std::string_view name) const;

  /// Returns the elements of this type at any depth below this one. They are not marked as read.
  std::vector<Element> descendants_of_type(std::string_view type) const;

  /// Returns the finite numbers in an attribute, which are separated by commas, colons or spaces.
  std::vector<double> numbers(const char* attribute_name) const;
  double number(const char* attribute_name) const;

  /// Reads an attribute that has three numbers, or one for all three.
  DVec3 triple(const char* attribute_name) const;

  /// Reads a vector from the attribute "value", or else from "x", "y" and "z".
  DVec3 vector(double fallback = 0) const;

  // These return the value of a property, or the fallback if the property is absent.
  double number_or(std::string_view name, double fallback) const;
  int64_t integer_or(std::string_view name, int64_t fallback, const Range& range) const;
  bool boolean_or(std::string_view name, bool fallback) const;
  std::string string_or(std::string_view name, std::string_view fallback) const;

  /// Returns the index of the property's value, in any letter case, among the names.
  size_t choice_or(std::string_view name, std::string_view fallback,
                   std::initializer_list<std::string_view> names) const;

  /// Marks properties as read, so that they give no warning. It is meant for those that do not change the converged
  /// image.
  void accept(std::initializer_list<std::string_view> names) const;

  /// Marks properties as read if they have the value `neutral`, at which they have no effect, and warns of them
  /// otherwise.
  void accept_at(double neutral, std::initializer_list<std::string_view> names) const;

  /// Marks all that is inside this element as read, because another warning already covers its loss.
  void skip_contents() const;

  /// Warns that this element, with all that is inside it, is left out.
  void ignore() const;

  /// Returns text such as <float name="alpha">, for messages.
  std::string describe() const;

  Importer& importer() const;
  void corrected(const Correction& correction) const;
  void note(const std::string& text) const;
  void warn(std::string_view text) const;
  [[noreturn]] void fail(std::string_view cause) const { location().fail(cause); }
  [[noreturn]] void fail(const FieldProblem& problem) const;

  /// Returns the parameters, or fails at this element if they are invalid.
  template <HasFields Parameters>
  Parameters checked(Parameters parameters) const {
    if (const auto problem = find_problem(parameters)) fail(*problem);
    return parameters;
  }

  bool operator<(const Element& other) const { return node_ < other.node_; }
  bool operator==(const Element& other) const { return node_ == other.node_; }

 private:
  /// Returns the child itself or, for a <ref>, the element that it refers to.
  Element resolve(pugi::xml_node child) const;
  Element take(pugi::xml_node child) const;

  Document* document_;
  pugi::xml_node node_;
};

}  // namespace twinray::io::mitsuba
