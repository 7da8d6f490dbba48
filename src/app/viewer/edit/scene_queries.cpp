#include "app/viewer/edit/scene_queries.h"

#include <unordered_map>

#include "base/error.h"
#include "scene/query/placement.h"

namespace twinray::viewer {

SubtreeGeometry subtree_geometry(const Scene& scene, const NodePath& path, uint64_t max_shapes) {
  const Vec3 origin = path.empty() ? DVec3(0) : world_from_node(scene, path).translation;
  if (ShapeCounter(scene).of(path.empty() ? Scene::root : path.back()).shapes > max_shapes)
    return {.bounds = {origin, origin}};

  SubtreeGeometry extent;
  try {
    Scene part = scene;
    if (!path.empty()) {
      const glm::mat4 above(world_from_parent(scene, path).to_matrix());
      part.set_node(Scene::root, {.transform = above, .children = {path.back()}});
    }
    std::unordered_map<SharedMesh, std::vector<Affine>> by_mesh;
    for (const PlacedShape& shape : place(part).shapes) {
      if (!shape.is_drawn()) continue;
      by_mesh[shape.mesh != nullptr ? *shape.mesh : tessellation_of(*shape.analytic)].push_back(shape.world_from_shape);
      extent.bounds.extend(shape.bounds());
    }
    for (auto& [mesh, placements] : by_mesh) extent.shapes.push_back({mesh, std::move(placements)});
  } catch (const InputError&) {  // The renderer meets the same fault, and reports it.
    extent = {};
  }
  if (extent.bounds.is_empty()) extent.bounds.extend(origin);
  return extent;
}

std::vector<LightMarker> find_lights(const Scene& scene, size_t most) {
  ShapeCounter counter(scene);
  std::vector<LightMarker> markers;
  const auto search = [&](const auto& self, NodeId id, const NodePath& path) -> void {
    const Node& node = scene.node(id);
    if (!node.visible) return;
    if (node.light && !std::holds_alternative<SunLight>(*node.light) && !path.empty())
      markers.push_back({path, world_from_node(scene, path).translation});
    for (const NodeId below : nodes_below(node)) {
      if (markers.size() < most && counter.of(below).lights > 0) self(self, below, extended(path, below));
    }
  };
  search(search, Scene::root, {});
  return markers;
}

}  // namespace twinray::viewer
