#include "scene/graph/node_path.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/overloaded.h"

namespace twinray {
namespace {

bool enters_instance(const Scene& scene, const NodePath& path, size_t step) {
  return step > 0 && scene.node(path[step - 1]).instance == path[step];
}

}  // namespace

NodePath extended(NodePath path, NodeId id) {
  path.push_back(id);
  return path;
}

std::vector<NodeId> nodes_below(const Node& node) {
  std::vector<NodeId> below;
  if (node.instance) below.push_back(*node.instance);
  below.insert(below.end(), node.children.begin(), node.children.end());
  return below;
}

std::vector<bool> find_reachable(const Scene& scene, std::span<const NodeId> avoided) {
  std::vector<bool> is_seen(scene.nodes().size());
  for (const NodeId id : avoided) is_seen[static_cast<size_t>(id)] = true;
  for (std::vector pending{Scene::root}; !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (is_seen[static_cast<size_t>(id)]) continue;
    is_seen[static_cast<size_t>(id)] = true;
    for (const NodeId below : nodes_below(scene.node(id))) pending.push_back(below);
  }
  for (const NodeId id : avoided) is_seen[static_cast<size_t>(id)] = false;
  return is_seen;
}

bool is_valid_path(const Scene& scene, const NodePath& path) {
  const Node* above = &scene.node(Scene::root);
  for (const NodeId id : path) {
    if (above->instance != id && std::ranges::find(above->children, id) == above->children.end()) return false;
    above = &scene.node(id);
  }
  return !path.empty();
}

NodeId parent_in(const NodePath& path) { return path.size() < 2 ? Scene::root : path[path.size() - 2]; }

bool is_shared(const Scene& scene, const NodePath& path) {
  for (size_t step = 0; step < path.size(); ++step) {
    if (enters_instance(scene, path, step)) return true;
  }
  return false;
}

Affine world_from_parent(const Scene& scene, const NodePath& path) {
  Affine transform = to_affine(scene.node(Scene::root).transform);
  for (size_t step = 0; step + 1 < path.size(); ++step) {
    transform = transform * to_affine(scene.node(path[step]).transform);
  }
  return transform;
}

Affine world_from_node(const Scene& scene, const NodePath& path) {
  return world_from_parent(scene, path) * to_affine(scene.node(path.back()).transform);
}

std::optional<MaterialId> material_at(const Scene& scene, const NodePath& path) {
  std::optional<MaterialId> material = scene.node(Scene::root).material;
  for (size_t step = 0; step < path.size(); ++step) {
    if (enters_instance(scene, path, step) && scene.node(path[step - 1]).material) break;
    if (const auto own = scene.node(path[step]).material) material = own;
  }
  return material;
}

NodePath selection_for_click(const Scene& scene, const NodePath& hit, const NodePath& selected) {
  const bool is_inside_selection =
      selected.size() < hit.size() && std::ranges::equal(selected, std::span(hit).first(selected.size()));
  size_t length = is_inside_selection && !selected.empty() ? selected.size() + 1 : 1;
  while (length < hit.size() && !enters_instance(scene, hit, length)) ++length;
  return {hit.begin(), hit.begin() + static_cast<ptrdiff_t>(min(length, hit.size()))};
}

std::string label_of(const Scene& scene, NodeId id) {
  const Node& node = scene.node(id);
  if (!node.name.empty()) return node.name;
  const Overloaded type_of{[](const SharedMesh& mesh) { return std::string(mesh->has_curves() ? "curves" : "mesh"); },
                           [](const auto& held) { return std::string(held.type); }};
  if (node.shape) return std::visit(type_of, *node.shape);
  if (node.light) return std::visit(type_of, *node.light) + " light";
  return node.instance ? label_of(scene, *node.instance) : "group";
}

std::string label_of(const Scene& scene, MaterialId id) {
  const std::string& name = scene.material(id).name;
  return name.empty() ? fmt::format("material {}", static_cast<uint32_t>(id) + 1) : name;
}

}  // namespace twinray
