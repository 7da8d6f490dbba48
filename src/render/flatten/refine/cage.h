#pragma once

#include <vector>

#include "scene/elements/mesh.h"

namespace twinray {

/// Rows of floats, all of one width.
struct Rows {
  size_t width = 0;
  std::vector<float> values;

  std::span<const float> operator[](size_t row) const { return std::span(values).subspan(row * width, width); }
};

/// A mesh's polygons as subdivision needs them: joined wherever corners have the same position.
struct Cage {
  explicit Cage(const Mesh& mesh);

  /// Makes the edges sharp whose faces turn by this many degrees or more.
  void crease_by_angle(float degrees);

  Rows positions{3};
  Rows attributes;  ///< All that the mesh has for a vertex, but for its position, normal and tangent.

  std::vector<int> face_sizes;
  std::vector<int> first_triangles;  ///< For each face.
  std::vector<int> corner_positions, corner_attributes;
  int attribute_count = 0;
  std::vector<int> crease_ends;
  std::vector<float> crease_sharpness;
  std::vector<int> sharp_points;
  std::vector<float> point_sharpness;
};

/// Calls visit(array, channels) for the arrays of floats that make up Cage::attributes, in order.
void for_each_varying(auto& mesh, auto visit) {
  visit(mesh.uvs, 2U);
  visit(mesh.second_uvs, 2U);
  visit(mesh.colors, 4U);
  for (auto& attribute : mesh.attributes) {
    if (!attribute.is_per_face) visit(attribute.values, attribute.channels);
  }
}

}  // namespace twinray
