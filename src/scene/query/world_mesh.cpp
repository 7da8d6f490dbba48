#include "scene/query/world_mesh.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace twinray {
namespace {

void append_in_world(const PlacedShape& shape, MeshData& whole) {
  const Mesh& mesh = **shape.mesh;
  const MeshData& part = mesh.data();
  const Affine& to_world = shape.world_from_shape;
  const auto first = static_cast<uint32_t>(whole.positions.size());
  const bool is_mirrored = to_world.determinant() < 0;
  for (uint32_t index = 0; index < mesh.triangle_count(); ++index) {
    const UVec3 corners = part.indices[index] + first;
    if (mesh.triangle(index).is_usable())
      whole.indices.push_back(is_mirrored ? UVec3(corners.x, corners.z, corners.y) : corners);
  }
  for (const Vec3 position : part.positions)
    whole.positions.emplace_back(to_world.linear * DVec3(position) + to_world.translation);

  const glm::dmat3 normal_to_world = glm::transpose(glm::inverse(to_world.linear));
  for (const Vec3 normal : part.normals) {
    const DVec3 turned = normal_to_world * DVec3(normal);
    whole.normals.emplace_back(glm::length(turned) > 0 ? glm::normalize(turned) : turned);
  }
  whole.uvs.insert(whole.uvs.end(), part.uvs.begin(), part.uvs.end());
  whole.colors.insert(whole.colors.end(), part.colors.begin(), part.colors.end());
}

bool has_drawn_triangles(const PlacedShape& shape) { return shape.mesh != nullptr && shape.is_drawn(); }

}  // namespace

Bounds tight_bounds_of(const Placements& placements) {
  Bounds all;
  for (const PlacedShape& shape : placements.shapes) {
    if (!shape.is_drawn()) continue;
    Bounds grown = all;
    grown.extend(shape.bounds());
    // Most instances of a crowd lie within the box so far, and their vertices need no visit.
    if (grown != all) all.extend(shape.mesh != nullptr ? shape.measure_triangles().bounds : shape.bounds());
  }
  return all;
}

MeshData world_mesh_of(const Placements& placements) {
  uint64_t triangles = 0;
  uint64_t vertices = 0;
  for (const PlacedShape& shape : placements.shapes) {
    if (!has_drawn_triangles(shape)) continue;
    triangles += (*shape.mesh)->triangle_count();
    vertices += (*shape.mesh)->data().positions.size();
  }
  if (max(triangles, vertices / 3) > limits::triangles)
    throw InputError(fmt::format("as one mesh, the instances are over the limit of {} triangles", limits::triangles));

  MeshData whole;
  for (const PlacedShape& shape : placements.shapes) {
    if (has_drawn_triangles(shape)) append_in_world(shape, whole);
  }
  if (whole.normals.size() != vertices) whole.normals = {};
  if (whole.uvs.size() != vertices) whole.uvs = {};
  if (whole.colors.size() != vertices) whole.colors = {};
  return whole;
}

}  // namespace twinray
