#pragma once

#include <vector>

#include "scene/elements/mesh.h"

namespace twinray {

/// Triangles with no normals yet, whose vertices are split only where an attribute has a seam.
struct WeldedMesh {
  MeshData data;
  std::vector<uint32_t> points;  ///< For each vertex, a number that it shares with the others at its position.
  std::vector<bool> is_sharp;    ///< For each of those numbers, whether it is on a crease.

  /// The area-weighted normal at each point, as a unit vector or zero.
  std::vector<Vec3> point_normals() const;

  /// Returns the mesh with smooth normals, which are split along the creases.
  MeshData with_normals() &&;
};

}  // namespace twinray
