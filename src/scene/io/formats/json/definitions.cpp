#include "scene/io/formats/json/definitions.h"

#include <algorithm>

#include "scene/io/formats/json/mesh_text.h"

namespace twinray::io::json {
namespace {

const Mesh* mesh_of(const Node& node) {
  const SharedMesh* mesh = node.shape ? std::get_if<SharedMesh>(&*node.shape) : nullptr;
  return mesh != nullptr ? mesh->get() : nullptr;
}

/// Counts the references to nodes and meshes, visiting each node once.
struct ReferenceCounter {
  struct References {
    size_t count = 0;
    bool is_instanced = false;
  };

  void visit(const Scene& scene, NodeId id) {
    if (++references[id].count > 1) return;
    const Node& node = scene.node(id);
    if (const Mesh* mesh = mesh_of(node)) ++holders[mesh];
    if (node.instance && node.file.record && is_named(*node.file.record->file)) {
      files.emplace(node.file.record->file->id, node.file.record->file.get());
    } else if (node.instance) {
      references[*node.instance].is_instanced = true;
      visit(scene, *node.instance);
    }
    for (const NodeId child : node.children) visit(scene, child);
    nodes.push_back(id);
  }

  const std::function<bool(const LoadedFile&)>& is_named;
  std::map<Revision, const LoadedFile*> files;
  std::vector<NodeId> nodes;  ///< Each node comes after all those that it leads to.
  std::unordered_map<NodeId, References> references;
  std::unordered_map<const Mesh*, size_t> holders;
};

}  // namespace

Definitions find_definitions(const Scene& scene, const std::function<bool(const LoadedFile&)>& is_named) {
  ReferenceCounter counter{is_named};
  counter.visit(scene, Scene::root);

  Definitions definitions;
  for (const auto& [id, file] : counter.files) definitions.files.push_back(file);
  const auto comes_from_placed_file = [&](const Origin& origin) { return counter.files.contains(origin.file); };
  for (size_t index = 0; index < scene.materials().size(); ++index) {
    const Material& material = scene.materials()[index];
    if (std::ranges::none_of(material.origins.record, comes_from_placed_file))
      definitions.materials.add(static_cast<MaterialId>(index), material.name);
  }
  for (const NodeId id : counter.nodes) {
    const Node& node = scene.node(id);
    const auto [count, is_instanced] = counter.references.at(id);
    if (is_instanced || count > 1) definitions.prototypes.add(id, node.name);

    const Mesh* mesh = mesh_of(node);
    if (mesh == nullptr || definitions.meshes.contains(mesh)) continue;
    if (counter.holders.at(mesh) > 1 || !fits_inline(*mesh) || !mesh->path().empty())
      definitions.meshes.add(mesh, node.name);
  }
  return definitions;
}

}  // namespace twinray::io::json
