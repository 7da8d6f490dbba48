#include "scene/io/importer/material_replacement.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/error.h"
#include "scene/io/common/messages.h"

namespace twinray::io {
namespace {

class MaterialReplacer {
 public:
  MaterialReplacer(Scene& scene, std::span<const Replacement> replacements)
      : scene_(scene), replacements_(replacements) {}

  Node replaced_node(NodeId original, uint32_t depth) {
    if (depth > limits::nesting) throw InputError(nested_too_deeply());
    Node node = scene_.node(original);
    if (node.material) node.material = replacement_of(*node.material);
    if (node.instance) node.instance = replaced_id(*node.instance, depth + 1);
    for (NodeId& child : node.children) child = replaced_id(child, depth + 1);
    return node;
  }

  void check_names() const {
    const std::vector<std::string_view> names(names_.begin(), names_.end());
    for (const auto& [name, material] : replacements_) {
      if (!names_.contains(name)) throw InputError(unknown_name("material of that file", name, names));
    }
  }

 private:
  MaterialId replacement_of(MaterialId id) {
    if (const auto known = materials_.find(id); known != materials_.end()) return known->second;
    Material material = scene_.material(id);
    if (!material.name.empty()) names_.insert(material.name);
    if (auto* mix = std::get_if<Mix>(&material.bsdf_params)) {
      for (std::optional<MaterialId>* part : {&mix->first, &mix->second}) {
        if (*part) *part = replacement_of(**part);
      }
    }
    const auto found = std::ranges::find(replacements_, material.name, &Replacement::name);
    if (found != replacements_.end()) return materials_[id] = found->material;
    return materials_[id] = material == scene_.material(id) ? id : scene_.add_material(std::move(material));
  }

  NodeId replaced_id(NodeId original, uint32_t depth) {
    if (const auto known = copies_.find(original); known != copies_.end()) return known->second;
    Node node = replaced_node(original, depth);
    return copies_[original] = node == scene_.node(original) ? original : scene_.add_prototype(std::move(node));
  }

  Scene& scene_;
  std::span<const Replacement> replacements_;
  std::unordered_map<NodeId, NodeId> copies_;
  std::unordered_map<MaterialId, MaterialId> materials_;
  std::set<std::string> names_;
};

}  // namespace

Node with_replaced_materials(Scene& scene, NodeId original, std::span<const Replacement> replacements,
                             bool may_be_absent) {
  MaterialReplacer replacer(scene, replacements);
  Node node = replacer.replaced_node(original, 0);
  if (!may_be_absent) replacer.check_names();
  return node;
}

}  // namespace twinray::io
