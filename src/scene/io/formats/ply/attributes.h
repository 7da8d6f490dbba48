#pragma once

#include <span>

#include "scene/elements/mesh.h"
#include "scene/io/formats/ply/header.h"

namespace twinray::io::ply {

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
