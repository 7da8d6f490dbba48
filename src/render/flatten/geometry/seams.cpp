#include "render/flatten/geometry/seams.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>

namespace twinray {
namespace {

struct Edge {
  std::array<float, 6> ends;  ///< The two end points, in lexicographic order.
  uint32_t triangle;
  uint32_t opposite_corner;
};

std::vector<Edge> edges_of_large_triangles(const Mesh& mesh) {
  const float large = max_component(mesh.bounds().size()) / 32;
  std::vector<Edge> edges;
  for (uint32_t index = 0; index < mesh.triangle_count(); ++index) {
    const Triangle triangle = mesh.triangle(index);
    if (!(max_component(triangle.bounds().size()) > large) || !triangle.is_usable()) continue;
    const std::array corners{triangle.a, triangle.b, triangle.c};
    for (uint32_t opposite = 0; opposite < 3; ++opposite) {
      const Vec3 from = corners[(opposite + 1) % 3];
      const Vec3 to = corners[(opposite + 2) % 3];
      const std::array forwards{from.x, from.y, from.z, to.x, to.y, to.z};
      const std::array backwards{to.x, to.y, to.z, from.x, from.y, from.z};
      edges.push_back({std::min(forwards, backwards), index, opposite});
    }
  }
  return edges;
}

bool face_the_same_way(const Triangle& first, const Triangle& second) {
  return glm::distance(glm::normalize(DVec3(first.area_normal())), glm::normalize(DVec3(second.area_normal()))) <
         0x1p-20;
}

}  // namespace

std::vector<uint8_t> find_seams(const Mesh& mesh) {
  std::vector<Edge> edges = edges_of_large_triangles(mesh);
  std::ranges::sort(edges, {}, &Edge::ends);

  std::vector<uint8_t> seams;
  for (size_t first = 0, end = 0; first < edges.size(); first = end) {
    while (end < edges.size() && edges[end].ends == edges[first].ends) ++end;
    if (end - first != 2) continue;
    if (!face_the_same_way(mesh.triangle(edges[first].triangle), mesh.triangle(edges[first + 1].triangle))) continue;
    seams.resize(mesh.triangle_count());
    for (const Edge& edge : {edges[first], edges[first + 1]}) {
      seams[edge.triangle] |= static_cast<uint8_t>(1U << edge.opposite_corner);
    }
  }
  return seams;
}

}  // namespace twinray
