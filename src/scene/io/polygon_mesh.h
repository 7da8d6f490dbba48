#pragma once

#include <vector>

#include "scene/mesh.h"

namespace twinray::io {

/// A mesh as files hold it: faces have any number of corners, and a corner indexes each attribute separately.
struct PolygonMesh {
  static constexpr uint32_t none = ~0U;

  struct Corner {
    uint32_t position = none;
    uint32_t uv = none;
    uint32_t normal = none;

    bool operator==(const Corner&) const = default;
  };

  std::vector<Vec3> positions;
  std::vector<Vec2> uvs;
  std::vector<Vec3> normals;
  std::vector<Corner> corners;       ///< Face after face. Every index is in range, or `none` for a UV or a normal.
  std::vector<uint32_t> face_sizes;  ///< Each is at least 3.

  // For each position, or none.
  std::vector<Vec2> second_uvs;
  std::vector<Vec4> colors;
  std::vector<Vec4> tangents;
};

/// A face of n corners becomes n - 2 triangles. Positions keep their numbers, and one that is used with several UVs or
/// normals is repeated at the end. If only some corners have a usable normal, the others take their face's.
MeshData to_triangles(PolygonMesh mesh);

}  // namespace twinray::io
