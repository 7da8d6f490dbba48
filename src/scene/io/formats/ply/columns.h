#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>

#include "scene/elements/mesh.h"
#include "scene/io/formats/ply/header.h"

// These classes pick vectors, colours and named attributes out of the rows of a PLY element.

namespace twinray::io::ply {

using Names = std::initializer_list<std::string_view>;

enum class Arity : uint8_t { single, list };

/// Returns the index of the property that has one of the names.
std::optional<size_t> find_column(const Element& element, Names names, Arity arity = Arity::single);

/// The properties that make up a vector, if an element has them all.
class VectorColumns {
 public:
  VectorColumns(const Element& element, std::span<const char* const> names);

  bool exists() const { return !columns_.empty(); }

  template <typename Vector>
  void append(std::span<const float> row, std::vector<Vector>& array) const {
    if (columns_.empty()) return;
    Vector& vector = array.emplace_back();
    for (int i = 0; i < Vector::length(); ++i) vector[i] = row[columns_[i]];
  }

 private:
  std::vector<size_t> columns_;
};

/// The sRGB colour of a vertex or a face, if the element has one. Alpha is left out: scanners fill it with anything.
class ColorColumns {
 public:
  /// `attribute` is PlyOptions::color_attribute.
  ColorColumns(const Element& element, const std::string& attribute);

  /// Records whether a colour value has a decimal point, and must be called as each value is read. Scripts write
  /// colours from 0.0 to 1.0 under a header that says `uchar`.
  void note_spelling(size_t column, float value, const auto& values) {
    if (white_ && value != 0 && std::ranges::count(columns_, column) > 0)
      fraction_surplus_ += values.has_fraction() ? 1 : -1;
  }

  void append(std::span<const float> row, std::vector<Vec4>& colors) const {
    if (exists_) colors.emplace_back(row[*columns_[0]], row[*columns_[1]], row[*columns_[2]], 1);
  }

  /// Converts the colours to linear, once all of them have been appended.
  void decode(std::span<Vec4> colors, bool are_floats_linear, Warnings& warnings) const;

 private:
  /// Finds the columns color_0 to color_2 or the like, which Mitsuba joins into the attribute "color" and takes as they
  /// are. A single column is a grey.
  void find_attribute(const Element& element);

  std::array<std::optional<size_t>, 3> columns_;
  bool is_attribute_ = false;
  bool exists_ = false;
  std::optional<float> white_;
  int64_t fraction_surplus_ = 0;  ///< How many more of the non-zero values have a decimal point than have none.
};

/// The properties of vertices or of faces that have no meaning of their own, as named attributes. NAME_0, NAME_1 and
/// NAME_2 make one attribute NAME, and so do three that end in _x, _y and _z, or in _r, _g and _b, and NAME_0 alone.
class AttributeColumns {
 public:
  explicit AttributeColumns(const Element& element);

  void append(std::span<const float> row);

  /// Hands over those that have any values.
  void move_to(std::vector<NamedAttribute>& attributes);

 private:
  std::vector<NamedAttribute> attributes_;
  std::vector<size_t> columns_;  ///< For each channel of each attribute.
};

/// In our own files, each attribute's properties start with this, so that any name can be stored.
inline constexpr std::string_view attribute_prefix = "attribute_";

}  // namespace twinray::io::ply
