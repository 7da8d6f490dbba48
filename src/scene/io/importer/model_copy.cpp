#include "scene/io/importer/model_copy.h"

namespace twinray::io {

FileContents ModelCopy::copy_into(Scene& target) const {
  // The model's own root is unused, and is not copied.
  const auto new_node = [offset = target.nodes().size() - 1](NodeId id) {
    return static_cast<NodeId>(static_cast<size_t>(id) + offset);
  };
  const auto new_material = [offset = target.materials().size()](MaterialId id) {
    return static_cast<MaterialId>(static_cast<size_t>(id) + offset);
  };
  const auto renumbered = [&](Node node) {
    if (node.material) node.material = new_material(*node.material);
    if (node.instance) node.instance = new_node(*node.instance);
    for (NodeId& child : node.children) child = new_node(child);
    return node;
  };

  // An item may name a later one, so all get their ids first.
  for (size_t index = 0; index < scene.materials().size(); ++index) target.add_material({});
  for (size_t index = 1; index < scene.nodes().size(); ++index) target.add_prototype({});
  for (size_t index = 0; index < scene.materials().size(); ++index) {
    Material material = scene.materials()[index];
    if (auto* mix = std::get_if<Mix>(&material.bsdf_params)) {
      if (mix->first) mix->first = new_material(*mix->first);
      if (mix->second) mix->second = new_material(*mix->second);
    }
    target.set_material(new_material(static_cast<MaterialId>(index)), std::move(material));
  }
  for (size_t index = 1; index < scene.nodes().size(); ++index)
    target.set_node(new_node(static_cast<NodeId>(index)), renumbered(scene.nodes()[index]));

  FileContents copy = contents;
  copy.root = renumbered(contents.root);
  return copy;
}

}  // namespace twinray::io
