#include "app/viewer/edit/scene_queries.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/error.h"
#include "scene/query/placement.h"

namespace twinray::viewer {

SubtreeGeometry subtree_geometry(const Scene& scene, const NodePath& path, uint64_t max_shapes) {
  return joint_geometry(scene, {path}, max_shapes);
}

SubtreeGeometry joint_geometry(const Scene& scene, const NodePaths& paths, uint64_t max_shapes) {
  Bounds origins;
  ShapeCounter counter(scene);
  uint64_t shapes = 0;
  for (const NodePath& path : paths) {
    origins.extend(Vec3(path.empty() ? DVec3(0) : world_from_node(scene, path).translation));
    shapes += counter.of(path.empty() ? Scene::root : path.back()).shapes;
  }
  if (shapes > max_shapes || shapes == 0) return {.bounds = origins};

  SubtreeGeometry extent;
  try {
    Scene part = scene;
    if (!paths.front().empty()) {
      Node root;
      for (const NodePath& path : paths) {
        const glm::mat4 above(world_from_parent(scene, path).to_matrix());
        root.children.push_back(part.add_prototype({.transform = above, .instance = path.back()}));
      }
      part.set_node(Scene::root, std::move(root));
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
  if (extent.bounds.is_empty()) extent.bounds = origins;
  return extent;
}

NodePaths outermost(const NodePaths& paths) {
  std::set<NodeId> ends;
  for (const NodePath& path : paths) ends.insert(path.back());
  std::set<NodeId> taken;
  NodePaths kept;
  for (const NodePath& path : paths) {
    const bool is_below = std::any_of(path.begin(), path.end() - 1, [&](NodeId id) { return ends.contains(id); });
    if (!is_below && taken.insert(path.back()).second) kept.push_back(path);
  }
  return kept;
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
