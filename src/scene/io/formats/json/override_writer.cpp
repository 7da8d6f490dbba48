#include "scene/io/formats/json/override_writer.h"

#include <algorithm>

#include "scene/common/keyframes.h"
#include "scene/common/sampled_animation.h"
#include "scene/io/formats/json/transforms.h"
#include "scene/io/formats/json/unused_text.h"

namespace twinray::io::json {
namespace {

/// Adds the fields that differ. If only a texture's factor differs, the texture itself is not repeated.
template <HasFields Parameters>
void put_changes(ObjectText& object, const Parameters& now, const Parameters& before, const Names& names) {
  for_each_field(now, [&](const auto& field, const auto& value) {
    const auto& earlier = before.*field.member;
    if (value == earlier) return;
    if constexpr (requires { value.texture; }) {
      if (value.texture && value.texture == earlier.texture) {
        ObjectText factor;
        factor.add("factor", value_text(value.value, field.quantity));
        return object.add(field.name, factor);
      }
    }
    object.add(field.name, field_text(value, field.quantity, names));
  });
}

class OverrideWriter {
 public:
  OverrideWriter(const Scene& scene, const FileReference& reference, const OverrideTexts& texts)
      : scene_(scene), file_(*reference.file), replacements_(reference.replacements), texts_(texts) {}

  ObjectText write(NodeId top) && {
    visit_node(0, top);
    const auto table_of = [&](const std::map<uint32_t, std::string>& changes, const auto& entries,
                              std::span<const UnusedText> unused) {
      ObjectText table;
      for (const auto& [index, text] : changes) table.add(entries[index].key, text);
      for (const UnusedText& each : unused) put_unused(table, each, texts_.names);
      return table;
    };
    ObjectText overrides;
    overrides.add("materials", table_of(changed_materials_, file_.materials, file_.unused_material_overrides),
                  Layout::stacked);
    overrides.add("nodes", table_of(changed_nodes_, file_.nodes, file_.unused_node_overrides), Layout::stacked);
    return overrides;
  }

 private:
  /// Pairs the scene's node with the file's node `index` and records their differences, unless that is already paired.
  /// Returns whether these two are paired.
  bool visit_node(uint32_t index, NodeId id) {
    const auto [entry, is_new] = nodes_.try_emplace(index, id);
    if (!is_new) return entry->second == id;
    const Node& before = file_.nodes[index].item;
    ObjectText object;
    put_node_changes(object, scene_.node(id), before);
    put_children(object, scene_.node(id), before.children);
    if (object != ObjectText()) changed_nodes_[index] = object.text();
    return true;
  }

  void put_node_changes(ObjectText& object, const Node& now, Node before) {
    before.animate_properties(scene_.time());
    if (now.name != before.name) object.add("name", name_text(now.name));
    put_movement(object, now, before);
    if (now.visible != before.visible) object.add("visible", value_text(now.visible));
    if (now.dynamic != before.dynamic) object.add("dynamic", value_text(now.dynamic));
    if (now.class_id != before.class_id) object.add("class", now.class_id != 0 ? value_text(now.class_id) : "null");
    put_changes(object, now.roles, before.roles, texts_.names);
    put_changes(object, now.subdivision, before.subdivision, texts_.names);
    if (now.deformation != before.deformation || (!now.deformation && now.shape != before.shape))
      object.add("shape", now.shape ? texts_.shape(*now.shape) : "null");
    if (now.light != before.light) object.add("light", now.light ? object_of(*now.light, texts_.names).text() : "null");
    if (!is_same_material(now.material, before.material))
      object.add("material", field_text(now.material, {}, texts_.names));
    if (before.instance && now.instance) visit_node(static_cast<uint32_t>(*before.instance), *now.instance);
    if (before.instance && !now.instance) object.add("instance", "null");
  }

  void put_movement(ObjectText& object, const Node& now, const Node& before) const {
    const bool has_file_motion = now.motion && curves_of(now.motion) == nullptr;
    const Transform transform = has_file_motion ? now.motion->at_rest(now.transform) : now.transform;
    Transform earlier = before.transform;
    if (before.motion)
      earlier = has_file_motion ? before.motion->at_rest(earlier) : before.motion->at(scene_.time(), earlier);
    const bool has_other_motion = !has_file_motion && now.motion != before.motion;
    if (transform != earlier || has_other_motion) {
      put_transform(object, transform);
      if (transform == Transform()) object.add("translate", value_text(Vec3(0)));
    }
    if (has_other_motion) now.motion ? put_motion(object, now) : object.add("keyframes", "null");
  }

  /// Lists the children only if some are not the file's own.
  void put_children(ObjectText& object, const Node& now, std::span<const NodeId> before) {
    std::set<NodeId> missing(before.begin(), before.end());
    const std::set<NodeId> own = missing;
    std::vector<std::string> items;
    bool has_others = false;
    for (const NodeId child : now.children) {
      const std::optional<uint32_t> index = file_.index_of(scene_.node(child).origins);
      if (index && own.contains(NodeId{*index}) && visit_node(*index, child)) {
        missing.erase(NodeId{*index});
        items.push_back(string_text(file_.nodes[*index].key));
      } else {
        has_others = true;
        items.push_back(index ? copy_text(*index, child) : texts_.node(child));
      }
    }
    for (const NodeId index : missing) changed_nodes_.try_emplace(static_cast<uint32_t>(index), "null");
    if (has_others) object.add("children", list_text(items, Layout::stacked));
  }

  std::string copy_text(uint32_t index, NodeId id) {
    ObjectText object;
    object.add("like", string_text(file_.nodes[index].key));
    put_node_changes(object, scene_.node(id), file_.nodes[index].item);
    put_children(object, scene_.node(id), {});
    return object.text();
  }

  /// Whether reading the file turns its material `in_file`, which is an index into the file's table, into the scene's
  /// material `id`.
  bool is_same_material(std::optional<MaterialId> id, std::optional<MaterialId> in_file) {
    if (!id || !in_file) return id == in_file;
    const auto index = static_cast<uint32_t>(*in_file);
    const Material& before = file_.materials[index].item;
    const auto replacement = std::ranges::find(replacements_, before.name, &Replacement::name);
    if (replacement != replacements_.end()) return replacement->material == id;
    if (file_.index_of(scene_.material(*id).origins) != index) return false;
    const auto [entry, is_new] = materials_.try_emplace(index, *id);
    if (is_new) visit_material(index, scene_.material(*id), before);
    return entry->second == id;
  }

  void visit_material(uint32_t index, const Material& now, Material before) {
    if (before.animation) before = before.animation->at(scene_.time(), before);
    const auto* mix = std::get_if<Mix>(&now.bsdf_params);
    if (auto* earlier = std::get_if<Mix>(&before.bsdf_params); earlier != nullptr && mix != nullptr) {
      constexpr MaterialId no_material{~0U};
      for (const auto part : {&Mix::first, &Mix::second})
        earlier->*part = is_same_material(mix->*part, earlier->*part) ? mix->*part : no_material;
    }
    ObjectText object;
    if (now.name != before.name) object.add("name", name_text(now.name));
    std::visit(
        [&]<typename Kind>(const Kind& kind) {
          const Kind* earlier = std::get_if<Kind>(&before.bsdf_params);
          earlier != nullptr ? put_changes(object, kind, *earlier, texts_.names) : put_kind(object, kind, texts_.names);
        },
        now.bsdf_params);
    put_changes(object, now, before, texts_.names);
    put_missing_images(object, now.bsdf_params, now.missing_images.record, texts_.names);
    put_missing_images(object, now, now.missing_images.record, texts_.names);
    if (object != ObjectText()) changed_materials_[index] = object.text();
  }

  const Scene& scene_;
  const LoadedFile& file_;
  std::span<const Replacement> replacements_;
  const OverrideTexts& texts_;

  // The keys of these maps are indices into the file's tables.
  std::map<uint32_t, NodeId> nodes_;
  std::map<uint32_t, MaterialId> materials_;
  std::map<uint32_t, std::string> changed_nodes_, changed_materials_;
};

}  // namespace

ObjectText overrides_of(const Scene& scene, NodeId top, const FileReference& reference, const OverrideTexts& texts) {
  return OverrideWriter(scene, reference, texts).write(top);
}

}  // namespace twinray::io::json
