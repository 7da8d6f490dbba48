#pragma once

#include <algorithm>

#include "scene/elements/mesh.h"

namespace twinray {

/// The consecutive triangles of a mesh that were one face in its file.
using Polygon = std::span<const UVec3>;

void for_each_polygon(const MeshData& mesh, auto visit) {
  for (size_t first = 0, face = 0; first < mesh.indices.size(); ++face) {
    const Polygon polygon(&mesh.indices[first], mesh.polygon_sizes.empty() ? 1 : mesh.polygon_sizes[face] - 2);
    visit(polygon);
    first += polygon.size();
  }
}

/// Calls visit(from, to) with the vertices of each edge, but not for the diagonals between the triangles.
void for_each_edge(Polygon polygon, auto visit) {
  std::vector<std::pair<uint32_t, uint32_t>> edges;
  for (const UVec3 corners : polygon)
    edges.insert(edges.end(), {{corners.x, corners.y}, {corners.y, corners.z}, {corners.z, corners.x}});
  std::ranges::sort(edges);
  for (const auto& [from, to] : edges) {
    if (!std::ranges::binary_search(edges, std::pair(to, from))) visit(from, to);
  }
}

}  // namespace twinray
