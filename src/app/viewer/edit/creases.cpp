#include "app/viewer/edit/creases.h"

#include <algorithm>
#include <array>

#include "app/viewer/edit/file_choices.h"
#include "app/viewer/edit/gizmo.h"
#include "app/viewer/edit/operations.h"
#include "scene/elements/polygons.h"

namespace twinray::viewer {
namespace {

void append_edges(Polygon polygon, std::vector<Edge>& edges) {
  for_each_edge(polygon, [&](uint32_t from, uint32_t to) { edges.push_back({from, to}); });
}

/// Returns the first polygon that a ray hits, from either side. It is empty if there is none.
Polygon first_polygon_on(const MeshData& mesh, DVec3 origin, DVec3 direction) {
  Polygon first;
  double nearest = infinity;
  for_each_polygon(mesh, [&](Polygon polygon) {
    for (const UVec3 corners : polygon) {
      const auto offset_of = [&](int corner) { return DVec3(mesh.positions[corners[corner]]) - origin; };
      const glm::dmat3 offsets(offset_of(0), offset_of(1), offset_of(2));
      // These are the barycentric weights of the hit, over its distance.
      const DVec3 weights = glm::inverse(offsets) * direction;
      const double distance = 1 / (weights.x + weights.y + weights.z);
      if (!(weights.x >= 0 && weights.y >= 0 && weights.z >= 0 && distance > 0 && distance < nearest)) continue;
      nearest = distance;
      first = polygon;
    }
  });
  return first;
}

bool can_have_creases(const Shape& shape) {
  const auto* mesh = std::get_if<SharedMesh>(&shape);
  return mesh != nullptr ? !(*mesh)->has_curves()
                         : std::holds_alternative<Quad>(shape) || std::holds_alternative<Box>(shape);
}

}  // namespace

bool may_deform(const Scene& scene, const NodePath& path) {
  return scene.node(path.back()).deformation || has_resting_animation(scene, path);
}

std::optional<Shape> shape_to_crease(const Document& document) {
  const NodePath path = document.selection();
  if (!is_valid_path(document.scene(), path) || may_deform(document.scene(), path)) return std::nullopt;
  const std::optional<Shape>& shape = document.scene().node(path.back()).shape;
  return shape && can_have_creases(*shape) ? shape : std::nullopt;
}

SharedMesh polygons_of(const Shape& shape) {
  if (const auto* mesh = std::get_if<SharedMesh>(&shape)) return *mesh;
  MeshData mesh = (std::holds_alternative<Quad>(shape) ? unit_quad() : unit_box())->data();
  for (Vec3& position : mesh.positions) position *= Vec3(scale_of(shape));
  return std::make_shared<const Mesh>(std::move(mesh));
}

std::vector<Edge> edges_of(const MeshData& mesh) {
  std::vector<Edge> edges;
  for_each_polygon(mesh, [&](Polygon polygon) { append_edges(polygon, edges); });
  return edges;
}

std::vector<Edge> front_edges_of(const MeshData& mesh, const Affine& world_from_mesh,
                                 const ScreenProjection& projection) {
  const double side = world_from_mesh.determinant() < 0 ? -1 : 1;
  std::vector<Edge> edges;
  for_each_polygon(mesh, [&](Polygon polygon) {
    const UVec3 corners = polygon.front();
    const Triangle face =
        world_from_mesh.triangle({mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]});
    if (side * glm::dot(DVec3(face.area_normal()), projection.direction_to(face.a)) < 0) append_edges(polygon, edges);
  });
  return edges;
}

std::optional<Edge> pick_edge(const MeshData& mesh, const Affine& world_from_mesh, const ScreenProjection& projection,
                              Vec2 cursor, float reach) {
  const auto [origin, direction] = projection.ray_at(cursor);
  const Affine mesh_from_world = world_from_mesh.inverse();
  const Polygon polygon = first_polygon_on(mesh, mesh_from_world.linear * origin + mesh_from_world.translation,
                                           mesh_from_world.linear * direction);
  std::optional<Edge> picked;
  float nearest = polygon.empty() ? reach : infinity;
  const auto consider = [&](Edge edge) {
    const auto start = projection.to_window(world_from_mesh.point(mesh.positions[edge.from]));
    const auto end = projection.to_window(world_from_mesh.point(mesh.positions[edge.to]));
    if (!start || !end) return;
    const float distance = distance_to_line(cursor, std::array{*start, *end});
    if (!(distance < nearest)) return;
    nearest = distance;
    const float corner_reach = min(reach, glm::distance(*start, *end) / 4);  // A short edge keeps its middle.
    picked = edge;
    if (glm::distance(cursor, *start) < corner_reach) picked = {edge.from, edge.from};
    if (glm::distance(cursor, *end) < corner_reach) picked = {edge.to, edge.to};
  };
  std::vector<Edge> edges;
  if (!polygon.empty()) {
    append_edges(polygon, edges);
  } else if (mesh.indices.size() <= max_wireframe_triangles) {
    edges = edges_of(mesh);
  }
  std::ranges::for_each(edges, consider);
  return picked;
}

void toggle_crease(MeshData& mesh, Edge edge, float sharpness) {
  const auto joins = [&](uint32_t from, uint32_t to) {
    return mesh.positions[from] == mesh.positions[edge.from] && mesh.positions[to] == mesh.positions[edge.to];
  };
  const auto is_on_edge = [&](Crease crease) { return joins(crease.from, crease.to) || joins(crease.to, crease.from); };
  if (std::erase_if(mesh.creases, is_on_edge) == 0) mesh.creases.push_back({edge.from, edge.to, sharpness});
}

}  // namespace twinray::viewer
