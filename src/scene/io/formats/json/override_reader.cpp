#include "scene/io/formats/json/override_reader.h"

#include <fmt/format.h>

#include "scene/common/keyframes.h"
#include "scene/io/common/messages.h"
#include "scene/io/formats/json/changes.h"
#include "scene/io/formats/json/transforms.h"
#include "scene/io/formats/json/unused_text.h"

namespace twinray::io::json {
namespace {

/// A file's animation of a node whose rest transform has been overridden. The whole animation is offset by the same
/// change.
class OffsetAnimation final : public Animation<Transform> {
 public:
  OffsetAnimation(SharedAnimation<Transform> inner, const Transform& rest) : inner_(std::move(inner)), rest_(rest) {
    const Affine before = to_affine(inner_->at_rest(rest));
    if (abs(before.determinant()) > 0) offset_ = to_affine(rest) * before.inverse();
  }

  Transform at(Moment moment, const Transform& present) const override {
    return glm::mat4((offset_ * to_affine(inner_->at(moment, present))).to_matrix());
  }

  Transform at_rest(const Transform& /*present*/) const override { return rest_; }
  double end() const override { return inner_->end(); }

 private:
  SharedAnimation<Transform> inner_;
  Transform rest_;
  Affine offset_;
};

class OverrideReader {
 public:
  OverrideReader(Scene& scene, LoadedFile& file, const FileIds& ids, const OverrideSources& sources, Warnings& warnings)
      : scene_(scene), file_(file), sources_(sources), warnings_(warnings) {
    for (size_t index = 0; index < ids.nodes.size(); ++index)
      nodes_.emplace(file.nodes[index].key, std::pair(ids.nodes[index], scene.node(ids.nodes[index])));
    for (size_t index = 0; index < ids.materials.size(); ++index)
      materials_.emplace(file.materials[index].key, ids.materials[index]);
  }

  void read(const Entry& overrides) {
    Object object(overrides);
    const auto materials = object.take("materials");
    const auto nodes = object.take("nodes");
    object.finish();
    if (materials) std::ranges::for_each(materials->members(), [&](const Member& member) { change_material(member); });
    if (nodes) std::ranges::for_each(nodes->members(), [&](const Member& member) { change_node(member); });
    for (const auto& [key, entry] : removed_.empty() ? decltype(nodes_)() : nodes_) {
      Node node = scene_.node(entry.first);
      if (std::erase_if(node.children, [&](NodeId child) { return removed_.contains(child); }) > 0)
        scene_.set_node(entry.first, std::move(node));
    }
  }

 private:
  /// Finds a node by its key. A missing one is only a warning, as the file may have changed since the overrides were
  /// written.
  const std::pair<NodeId, Node>* find_node(const std::string& key, const SourceLocation& location) const {
    if (const auto found = nodes_.find(key); found != nodes_.end()) return &found->second;
    warn_of_missing("node", key, location);
    return nullptr;
  }

  void warn_of_missing(std::string_view kind, const std::string& key, const SourceLocation& location) const {
    warnings_.add(location, fmt::format("{} has no {} {}, so the override is ignored", file_.path.filename().string(),
                                        kind, quote(key)));
  }

  void change_material(const Member& member) {
    const auto found = materials_.find(member.key);
    if (found == materials_.end()) {
      if (file_.variants.empty()) warn_of_missing("material", member.key, member.key_location);
      file_.unused_material_overrides.push_back(keep_text(member));
      return;
    }
    Object object{Entry(member)};
    Material material = scene_.material(found->second);
    material.name = take_name(object, material.name);
    take_material_changes(object, material, sources_.references, SameType::restores_defaults);
    material.missing_images.record = find_missing_images(Entry(member), sources_.references);
    object.finish();
    object.location().with_error_context([&] { scene_.set_material(found->second, std::move(material)); });
  }

  void change_node(const Member& member) {
    const auto* original = find_node(member.key, member.key_location);
    if (original == nullptr) return file_.unused_node_overrides.push_back(keep_text(member));
    if (Entry(member).is_null()) {
      removed_.insert(original->first);
      return;
    }
    Object object{Entry(member)};
    Node node = changed(original->second, object);
    object.location().with_error_context([&] { scene_.set_node(original->first, std::move(node)); });
  }

  Node changed(Node node, Object& object) {
    node.name = take_name(object, node.name);
    const std::optional<Transform> transform = take_transform(object);
    node.transform = transform.value_or(node.transform);
    if (take_null(object, "keyframes")) {
      node.motion = nullptr;
    } else if (object.peek("keyframes")) {
      node.motion = sources_.keyframes(object, node.transform);
    } else if (transform && node.motion && curves_of(node.motion) == nullptr) {
      node.motion = std::make_shared<OffsetAnimation>(node.motion, *transform);
    }
    if (const auto entry = object.take("visible")) node.visible = entry->as_bool();
    if (const auto entry = object.take("dynamic")) node.dynamic = entry->as_bool();
    if (const auto entry = object.take("class"))
      node.class_id = entry->is_null() ? 0 : entry->as_whole_number(limits::classes);
    take_changes(object, node.roles, {});
    take_changes(object, node.subdivision, {});
    if (const auto entry = object.take("shape")) {
      node.shape = entry->is_null() ? std::nullopt : std::optional(sources_.shape(*entry));
      node.deformation = nullptr;
    }
    if (const auto entry = object.take("light"))
      node.light = entry->is_null() ? std::nullopt
                                    : std::optional(read_object<Light>(*entry, sources_.references.requiring_images()));
    if (const auto entry = object.take("material"))
      node.material = entry->is_null() ? std::nullopt : std::optional(sources_.references.material(*entry));
    if (take_null(object, "instance")) node.instance.reset();
    if (const auto entry = object.take("children")) node.children = children_from(*entry, node.children);
    object.finish();
    return node;
  }

  /// Reads an override's "children". The node's own children that the list does not name come after those that it does.
  std::vector<NodeId> children_from(const Entry& list, const std::vector<NodeId>& own) {
    std::vector<NodeId> children;
    for (const Entry& item : list.items()) {
      if (!item.is_string() && !Object(item).peek("like")) {
        children.push_back(sources_.node(item));
        continue;
      }
      std::optional<Object> copy = item.is_string() ? std::nullopt : std::optional<Object>(std::in_place, item);
      const Entry key = copy ? copy->require("like") : item;
      const auto* original = find_node(key.as_string(), key.location());
      if (original == nullptr) continue;
      Node node = original->second;
      node.children.clear();
      children.push_back(copy ? add(changed(std::move(node), *copy), item.location()) : original->first);
    }
    const std::set listed(children.begin(), children.end());
    std::ranges::remove_copy_if(own, std::back_inserter(children),
                                [&](NodeId child) { return listed.contains(child); });
    return children;
  }

  NodeId add(Node node, const SourceLocation& location) {
    return location.with_error_context([&] { return scene_.add_prototype(std::move(node)); });
  }

  Scene& scene_;
  LoadedFile& file_;
  const OverrideSources& sources_;
  Warnings& warnings_;
  /// These are the nodes as the file has them, before any override.
  std::map<std::string, std::pair<NodeId, Node>> nodes_;
  std::map<std::string, MaterialId> materials_;
  std::set<NodeId> removed_;
};

}  // namespace

FileEdits read_overrides(const Entry& overrides, const OverrideSources& sources, Warnings& warnings) {
  // The names in overrides belong to the scene.json that holds them, so its path is part of the key.
  return {overrides.location().file->path().string() + overrides.canonical_text(),
          [&](Scene& scene, LoadedFile& file, const FileIds& ids) {
            OverrideReader(scene, file, ids, sources, warnings).read(overrides);
          }};
}

}  // namespace twinray::io::json
