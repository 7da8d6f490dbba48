#include "scene/query/named_nodes.h"

#include "base/error.h"
#include "base/in_quotes.h"

namespace twinray {
namespace {

/// Searches the graph as it is stored, and so enters a prototype only once.
std::optional<Affine> find_transform(const Scene& scene, NodeId id, std::string_view name, std::vector<bool>& is_seen) {
  if (is_seen[static_cast<size_t>(id)]) return std::nullopt;
  is_seen[static_cast<size_t>(id)] = true;
  const Node& node = scene.node(id);
  std::optional<Affine> below = node.name == name ? std::optional(Affine()) : std::nullopt;
  if (!below && node.instance) below = find_transform(scene, *node.instance, name, is_seen);
  for (size_t index = 0; !below && index < node.children.size(); ++index)
    below = find_transform(scene, node.children[index], name, is_seen);
  return below ? std::optional(to_affine(node.transform) * *below) : std::nullopt;
}

}  // namespace

std::optional<Affine> find_world_transform(const Scene& scene, std::string_view name) {
  std::vector<bool> is_seen(scene.nodes().size());
  return find_transform(scene, Scene::root, name, is_seen);
}

PartialPlacements place_named(const Scene& scene, const GraphIndex& index, std::string_view name) {
  std::vector<bool> is_named(scene.nodes().size());
  for (size_t node = 0; node < is_named.size(); ++node) is_named[node] = scene.nodes()[node].name == name;
  return index.place_marked(scene, is_named);
}

Camera focused(Camera camera, const Scene& scene, const GraphIndex& index) {
  if (camera.focus_node.empty()) return camera;
  const std::optional<Affine> transform = find_world_transform(scene, camera.focus_node);
  if (!transform) throw InputError("camera: there is no node " + in_quotes(camera.focus_node) + " to focus on");
  const Bounds bounds = bounds_of(place_named(scene, index, camera.focus_node));
  camera.focus_point = bounds.is_empty() ? Vec3(transform->translation) : bounds.center();
  return camera;
}

}  // namespace twinray
