#include "scene/io/formats/pbrt/subdivision.h"

#include <algorithm>
#include <span>

namespace twinray::io::pbrt {
namespace {

/// The side of a face that starts at one of its corners.
struct Side {
  uint32_t low, high;  ///< Its vertices.
  uint32_t corner;

  auto operator<=>(const Side&) const = default;
};

/// The vertex that is so many steps further round a corner's triangle.
uint32_t vertex_after(const PolygonMesh& mesh, uint32_t corner, uint32_t steps) {
  return mesh.corners[corner - corner % 3 + (corner + steps) % 3].position;
}

/// Calls `visit` with the sides that lie along each edge: two of them, unless it is on a boundary.
void for_each_edge(const PolygonMesh& mesh, auto visit) {
  std::vector<Side> sides(mesh.corners.size());
  for (uint32_t corner = 0; corner < sides.size(); ++corner) {
    const uint32_t from = vertex_after(mesh, corner, 0);
    const uint32_t to = vertex_after(mesh, corner, 1);
    sides[corner] = {min(from, to), max(from, to), corner};
  }
  std::ranges::sort(sides);
  for (auto first = sides.begin(); first != sides.end();) {
    const auto last = std::find_if(
        first, sides.end(), [&](const Side& side) { return side.low != first->low || side.high != first->high; });
    visit(std::span<const Side>(first, last));
    first = last;
  }
}

/// Each vertex, drawn towards its neighbours; on a boundary, towards those along it.
std::vector<Vec3> relaxed(const PolygonMesh& mesh, bool to_limit) {
  // Sums of positions, with their count last.
  std::vector<Vec4> around(mesh.positions.size(), Vec4(0));
  std::vector<Vec4> along_boundary = around;
  for_each_edge(mesh, [&](std::span<const Side> sides) {
    std::vector<Vec4>& sums = sides.size() == 2 ? around : along_boundary;
    sums[sides[0].low] += Vec4(mesh.positions[sides[0].high], 1);
    sums[sides[0].high] += Vec4(mesh.positions[sides[0].low], 1);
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
  PolygonMesh finer{.positions = relaxed(mesh, false)};
  std::vector<uint32_t> middles(mesh.corners.size());
  for_each_edge(mesh, [&](std::span<const Side> sides) {
    const auto opposite = [&](const Side& side) { return mesh.positions[vertex_after(mesh, side.corner, 2)]; };
    const Vec3 ends = mesh.positions[sides[0].low] + mesh.positions[sides[0].high];
    for (const Side& side : sides) middles[side.corner] = static_cast<uint32_t>(finer.positions.size());
    finer.positions.push_back(sides.size() == 2 ? (3.0f * ends + opposite(sides[0]) + opposite(sides[1])) / 8.0f
                                                : ends / 2.0f);
  });
  for (uint32_t first = 0; first < middles.size(); first += 3) {
    for (uint32_t i = 0; i < 3; ++i) {
      for (const uint32_t vertex : {vertex_after(mesh, first, i), middles[first + i], middles[first + (i + 2) % 3]})
        finer.add_corner(vertex);
    }
    for (uint32_t i = 0; i < 3; ++i) finer.add_corner(middles[first + i]);
  }
  finer.face_sizes.assign(finer.corners.size() / 3, 3);
  return finer;
}

}  // namespace

PolygonMesh subdivide(PolygonMesh mesh, uint32_t levels) {
  for (; levels > 0; --levels) mesh = split(mesh);
  mesh.positions = relaxed(mesh, true);
  return mesh;
}

}  // namespace twinray::io::pbrt
