#include "scene/io/formats/pbrt/subdivision.h"

#include <algorithm>
#include <span>

namespace twinray::io::pbrt {
namespace {

/// The edge of a face that starts at one of its corners.
struct HalfEdge {
  uint32_t low, high;  ///< Its two vertices, in ascending order.
  uint32_t corner;

  auto operator<=>(const HalfEdge&) const = default;
};

/// Returns the vertex that is `steps` corners further round a corner's triangle.
uint32_t vertex_after(const PolygonMesh& mesh, uint32_t corner, uint32_t steps) {
  return mesh.corners[corner - corner % 3 + (corner + steps) % 3].position;
}

/// Calls `visit` with the half-edges of each edge. There are two, unless the edge is on a boundary.
void for_each_edge(const PolygonMesh& mesh, auto visit) {
  std::vector<HalfEdge> half_edges(mesh.corners.size());
  for (uint32_t corner = 0; corner < half_edges.size(); ++corner) {
    const uint32_t from = vertex_after(mesh, corner, 0);
    const uint32_t to = vertex_after(mesh, corner, 1);
    half_edges[corner] = {min(from, to), max(from, to), corner};
  }
  std::ranges::sort(half_edges);
  for (auto first = half_edges.begin(); first != half_edges.end();) {
    const auto last = std::find_if(first, half_edges.end(), [&](const HalfEdge& half_edge) {
      return half_edge.low != first->low || half_edge.high != first->high;
    });
    visit(std::span<const HalfEdge>(first, last));
    first = last;
  }
}

/// Returns each position moved towards its neighbours by Loop's weights. On a boundary, only the neighbours along it
/// count.
std::vector<Vec3> smoothed_positions(const PolygonMesh& mesh, bool to_limit) {
  // These are sums of positions, with their count in w.
  std::vector<Vec4> around(mesh.positions.size(), Vec4(0));
  std::vector<Vec4> along_boundary = around;
  for_each_edge(mesh, [&](std::span<const HalfEdge> half_edges) {
    std::vector<Vec4>& sums = half_edges.size() == 2 ? around : along_boundary;
    sums[half_edges[0].low] += Vec4(mesh.positions[half_edges[0].high], 1);
    sums[half_edges[0].high] += Vec4(mesh.positions[half_edges[0].low], 1);
  });

  std::vector<Vec3> positions = mesh.positions;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const bool is_inner = along_boundary[vertex].w == 0;
    const Vec4 sum = is_inner ? around[vertex] : along_boundary[vertex];
    if (sum.w == 0) continue;
    const float inner_share = sum.w == 3 ? 9.0f / 16 : 3.0f / 8;
    const float share =
        is_inner ? (to_limit ? inner_share / (inner_share + 3.0f / 8) : inner_share) : (to_limit ? 0.4f : 0.25f);
    positions[vertex] += (Vec3(sum) / sum.w - positions[vertex]) * share;
  }
  return positions;
}

PolygonMesh split(const PolygonMesh& mesh) {
  PolygonMesh finer{.positions = smoothed_positions(mesh, false)};
  std::vector<uint32_t> edge_vertices(mesh.corners.size());
  for_each_edge(mesh, [&](std::span<const HalfEdge> half_edges) {
    const auto opposite = [&](const HalfEdge& half_edge) {
      return mesh.positions[vertex_after(mesh, half_edge.corner, 2)];
    };
    const Vec3 ends = mesh.positions[half_edges[0].low] + mesh.positions[half_edges[0].high];
    for (const HalfEdge& half_edge : half_edges)
      edge_vertices[half_edge.corner] = static_cast<uint32_t>(finer.positions.size());
    finer.positions.push_back(half_edges.size() == 2
                                  ? (3.0f * ends + opposite(half_edges[0]) + opposite(half_edges[1])) / 8.0f
                                  : ends / 2.0f);
  });
  for (uint32_t first = 0; first < edge_vertices.size(); first += 3) {
    for (uint32_t i = 0; i < 3; ++i) {
      for (const uint32_t vertex :
           {vertex_after(mesh, first, i), edge_vertices[first + i], edge_vertices[first + (i + 2) % 3]})
        finer.add_corner(vertex);
    }
    for (uint32_t i = 0; i < 3; ++i) finer.add_corner(edge_vertices[first + i]);
  }
  finer.face_sizes.assign(finer.corners.size() / 3, 3);
  return finer;
}

}  // namespace

PolygonMesh subdivide(PolygonMesh mesh, uint32_t levels) {
  for (; levels > 0; --levels) mesh = split(mesh);
  mesh.positions = smoothed_positions(mesh, true);
  return mesh;
}

}  // namespace twinray::io::pbrt
