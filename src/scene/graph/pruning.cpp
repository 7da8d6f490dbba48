#include "scene/graph/pruning.h"

#include "scene/graph/loaded_file.h"
#include "scene/graph/node_path.h"

namespace twinray {
namespace {

/// Maps the old id of each remaining node or material to its new id.
template <typename Id>
class Renumbering {
 public:
  explicit Renumbering(const std::vector<bool>& remains) : ids_(remains.size()) {
    for (size_t index = 0; index < remains.size(); ++index) {
      if (!remains[index]) continue;
      ids_[index] = static_cast<Id>(survivors.size());
      survivors.push_back(static_cast<Id>(index));
    }
  }

  /// Takes every old id, in their new order.
  explicit Renumbering(std::vector<Id> order) : survivors(std::move(order)), ids_(survivors.size()) {
    for (size_t index = 0; index < survivors.size(); ++index)
      ids_[static_cast<size_t>(survivors[index])] = static_cast<Id>(index);
  }

  std::optional<Id> operator()(std::optional<Id> old) const {
    return old ? ids_[static_cast<size_t>(*old)] : std::nullopt;
  }

  std::vector<Id> survivors;  ///< The old id for each new one.

 private:
  std::vector<std::optional<Id>> ids_;
};

std::vector<bool> find_remaining_materials(const Scene& scene, std::span<const NodeId> nodes,
                                           std::set<std::string> missing_names) {
  const std::span materials = scene.materials();
  std::vector<bool> remains(materials.size());
  const auto keep_with_parts = [&](const Material& whole) {
    scene.any_part(whole, [&](const Material& part) {
      remains[&part - materials.data()] = true;
      missing_names.erase(part.name);
      return false;
    });
  };
  for (const NodeId id : nodes) {
    if (const auto material = scene.node(id).material) keep_with_parts(scene.material(*material));
  }
  for (const Material& material : materials) {
    if (missing_names.contains(material.name)) keep_with_parts(material);
  }
  return remains;
}

Scene renumbered_scene(const Scene& scene, const Renumbering<NodeId>& nodes, const Renumbering<MaterialId>& materials) {
  Scene rest;
  rest.camera = scene.camera;
  rest.cameras = scene.cameras;
  rest.settings = scene.settings;
  rest.environment = scene.environment;
  rest.background = scene.background;
  rest.display = scene.display;
  rest.output = scene.output;
  rest.model = scene.model;
  rest.camera_name = scene.camera_name;
  rest.set_time(scene.time());

  // Every id is allocated before anything is stored, since nodes and materials refer to each other in any order.
  while (rest.materials().size() < materials.survivors.size()) rest.add_material({});
  while (rest.nodes().size() < nodes.survivors.size()) rest.add_prototype({});

  for (const MaterialId old : materials.survivors) {
    Material material = scene.material(old);
    if (auto* mix = std::get_if<Mix>(&material.bsdf_params)) {
      mix->first = materials(mix->first);
      mix->second = materials(mix->second);
    }
    rest.set_material(materials(old).value(), std::move(material));
  }
  for (const NodeId old : nodes.survivors) {
    Node node = scene.node(old);
    node.material = materials(node.material);
    node.instance = nodes(node.instance);
    if (const std::shared_ptr<const FileReference> reference = node.file.record) {
      FileReference renumbered{reference->file};
      for (const auto& [name, material] : reference->replacements) {
        if (const auto id = materials(material)) renumbered.replacements.push_back({name, *id});
      }
      node.file.record = node.instance ? std::make_shared<FileReference>(std::move(renumbered)) : nullptr;
    }
    std::erase_if(node.children, [&](NodeId child) { return !nodes(child); });
    for (NodeId& child : node.children) child = nodes(child).value();
    rest.set_node(nodes(old).value(), std::move(node));
  }
  return rest;
}

}  // namespace

Scene without_nodes(const Scene& scene, std::span<const NodeId> removed, const std::set<std::string>& kept_materials) {
  const Renumbering<NodeId> nodes(find_reachable(scene, removed));
  return renumbered_scene(scene, nodes,
                          Renumbering<MaterialId>(find_remaining_materials(scene, nodes.survivors, kept_materials)));
}

Scene with_material_order(Scene scene, std::span<const std::string> names) {
  std::multimap<std::string, MaterialId> unlisted;
  for (const Material& material : scene.materials())
    unlisted.emplace(material.name, static_cast<MaterialId>(unlisted.size()));
  std::vector<MaterialId> order;
  for (const std::string& name : names) {
    const auto found = unlisted.lower_bound(name);
    const bool exists = found != unlisted.end() && found->first == name;
    order.push_back(exists ? unlisted.extract(found).mapped() : scene.add_material({.name = name}));
  }
  for (const auto& [name, id] : unlisted) order.push_back(id);
  return renumbered_scene(scene, Renumbering<NodeId>(find_reachable(scene)), Renumbering<MaterialId>(std::move(order)));
}

}  // namespace twinray
