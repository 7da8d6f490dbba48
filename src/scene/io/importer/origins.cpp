#include "scene/io/importer/origins.h"

#include <unordered_map>

#include "scene/io/common/messages.h"
#include "scene/io/common/unique_names.h"
#include "scene/io/common/utf8.h"

namespace twinray::io {
namespace {

class OriginRecorder {
 public:
  OriginRecorder(Scene& scene, LoadedFile& file) : scene_(scene), file_(file) {}

  NodeId record(NodeId id, uint32_t depth, bool has_key = true) {
    if (depth > limits::nesting) throw InputError(nested_too_deeply());
    const auto [entry, is_new] = nodes_.try_emplace(id, static_cast<NodeId>(file_.nodes.size()));
    const NodeId index = entry->second;
    if (!is_new) return index;
    Node node = scene_.node(id);
    node.origins.record.push_back({file_.id, static_cast<uint32_t>(index)});
    scene_.set_node(id, node);
    ids.nodes.push_back(id);
    file_.nodes.push_back({has_key ? node_keys_.claim(to_valid_utf8(node.name.empty() ? "node" : node.name)) : ""});

    if (node.material) node.material = record(*node.material);
    if (node.instance) node.instance = record(*node.instance, depth + 1);
    for (NodeId& child : node.children) child = record(child, depth + 1);
    file_.nodes[static_cast<size_t>(index)].item = std::move(node);
    return index;
  }

  MaterialId record(MaterialId id) {
    const auto [entry, is_new] = materials_.try_emplace(id, static_cast<MaterialId>(file_.materials.size()));
    const MaterialId index = entry->second;
    if (!is_new) return index;
    Material material = scene_.material(id);
    material.origins.record.push_back({file_.id, static_cast<uint32_t>(index)});
    scene_.set_material(id, material);
    ids.materials.push_back(id);
    file_.materials.push_back(
        {material_keys_.claim(to_valid_utf8(material.name.empty() ? "material" : material.name))});

    if (auto* mix = std::get_if<Mix>(&material.bsdf_params)) {
      if (mix->first) mix->first = record(*mix->first);
      if (mix->second) mix->second = record(*mix->second);
    }
    file_.materials[static_cast<size_t>(index)].item = std::move(material);
    return index;
  }

  FileIds ids;

 private:
  Scene& scene_;
  LoadedFile& file_;
  std::unordered_map<NodeId, NodeId> nodes_;
  std::unordered_map<MaterialId, MaterialId> materials_;
  UniqueNames node_keys_, material_keys_;
};

}  // namespace

FileIds record_origins(Scene& scene, NodeId top, bool is_own_node, std::span<const MaterialId> materials,
                       LoadedFile& file) {
  OriginRecorder recorder(scene, file);
  recorder.record(top, 0, is_own_node);
  for (const MaterialId material : materials) recorder.record(material);
  return std::move(recorder.ids);
}

}  // namespace twinray::io
