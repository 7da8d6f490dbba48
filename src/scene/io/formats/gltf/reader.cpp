#include "scene/io/formats/gltf/reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scene/io/common/conversions.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parallel.h"
#include "scene/io/common/unique_names.h"
#include "scene/io/formats/gltf/accessor.h"
#include "scene/io/formats/gltf/bundle.h"
#include "scene/io/formats/gltf/cameras_and_lights.h"
#include "scene/io/formats/gltf/materials.h"
#include "scene/io/formats/gltf/motions.h"
#include "scene/io/formats/gltf/own_extension.h"

namespace twinray::io {
namespace gltf {
namespace {

/// Reads the transforms of EXT_mesh_gpu_instancing.
std::vector<Transform> read_instances(const Item& attributes, const Document& document) {
  std::vector<NodeState> states;
  const auto read = [&]<int size>(std::string_view name, glm::vec<size, float> NodeState::* member) {
    const auto reference = attributes.find(name);
    if (!reference) return;
    const AccessorData numbers = read_accessor(document, *reference, {size, size});
    if (numbers.count() > limits::placed_nodes)
      reference->fail(fmt::format("is over the limit of {} nodes", limits::placed_nodes));
    if (!states.empty() && states.size() != numbers.count()) reference->fail("must have an element for each instance");
    states.resize(numbers.count());
    for (size_t index = 0; index < states.size(); ++index) states[index].*member = numbers.at<size>(index);
  };
  read("TRANSLATION", &NodeState::translation);
  read("ROTATION", &NodeState::rotation);
  read("SCALE", &NodeState::scale);
  std::vector<Transform> transforms(states.size());
  std::ranges::transform(states, transforms.begin(), &NodeState::transform);
  return transforms;
}

bool is_visible(const Item& node) { return node.extension("KHR_node_visibility").flag("visible", true); }

/// Returns the selection with each inherited choice that the file offers in place of its own.
Selection with_inherited_choices(Selection selection, const Document& document) {
  for (const auto& [member, table] : {std::pair{&Choices::scene, &document.scenes},
                                      {&Choices::variant, &document.variants},
                                      {&Choices::animation, &document.animations}}) {
    const std::optional<std::string>& inherited = selection.inherited_choices.*member;
    if (inherited && table->offers(*inherited)) selection.choices.*member = inherited;
  }
  return selection;
}

/// Walks the chosen scene twice: to learn which meshes it needs, which are then read in parallel, and to make its
/// nodes.
class SceneReader {
 public:
  SceneReader(const SourceFile& file, const Selection& selection, Importer& importer)
      : importer_(importer),
        document_(file, importer),
        selection_(with_inherited_choices(selection, document_)),
        rig_(std::make_shared<Rig>(document_, selection_)),
        properties_(document_, rig_->playing(), importer.warnings()),
        materials_(document_, selection_, properties_, importer) {}

  FileContents read() && {
    const std::vector<uint32_t> roots = find_roots();
    for (const uint32_t root : roots) collect_primitives(root);
    if (uses_.empty() && !points_and_lines_.empty()) {
      read_as_curves(roots);
    } else {
      for (const Item& primitive : points_and_lines_)
        importer_.warnings().add(primitive.location(), "lines and points are ignored in a file that has faces");
      meshes_.resize(uses_.size());
      read_in_parallel(uses_.size(), importer_.warnings(),
                       [&](size_t index, Warnings& /*warnings*/) { meshes_[index] = read_mesh(uses_[index]); });
    }

    for (const uint32_t root : roots) add_subtree(root, true, contents_.root);
    contents_.has_physical_lights = contents_.has_physical_lights || materials_.has_bright_emission();
    contents_.render_with_first_camera();
    note_choices();
    const bool is_animated = document_.animations.size() > 0;
    if (is_animated) importer_.note_animation();
    contents_.choices = selection_.choices;
    contents_.variants = document_.variants.labels();
    read_own_scene(document_.root.extension(own_extension), materials_.references(), importer_.warnings(), contents_);
    if (importer_.may_be_saved() && (is_animated || !contents_.variants.empty() || document_.scenes.size() > 1))
      contents_.pack = bundle_of(document_);
    return std::move(contents_);
  }

 private:
  /// A primitive of a node.
  struct Surface {
    size_t use;
    MaterialId material;
  };

  struct PosedMesh {
    SharedMesh mesh;
    SharedDeformation deformation;
  };

  double time() const { return selection_.time.value_or(0); }
  bool plays() const { return selection_.playback != Playback::never; }

  PosedMesh read_mesh(const PrimitiveUse& use) const {
    DeformableMesh deformable = read_primitive(use, document_, *rig_);
    if (!plays() || !deforms(deformable, *rig_, use.node))
      return {std::make_shared<const Mesh>(deformable.posed(*rig_, use.node, time()))};
    const SharedDeformation deformation = deformation_of(std::move(deformable), rig_, use.node);
    return {deformation->at(time(), nullptr), deformation};
  }

  /// Walks a scene that has no triangles again, for its points and lines.
  void read_as_curves(std::span<const uint32_t> roots) {
    takes_points_and_lines_ = true;
    surfaces_by_mesh_.clear();
    for (const uint32_t root : roots) collect_primitives(root);
    std::vector<PolygonMesh> parts;
    Bounds bounds;
    for (const PrimitiveUse& use : uses_) {
      for (const Vec3 point : parts.emplace_back(read_points_or_lines(use, document_, *rig_, time())).positions)
        bounds.extend(point);
    }
    for (const PolygonMesh& part : parts)
      meshes_.push_back({std::make_shared<const Mesh>(to_curves(part, length(bounds.size())))});
  }

  std::vector<uint32_t> find_roots() const {
    const Table& scenes = document_.scenes;
    std::vector<uint32_t> roots;
    if (scenes.size() == 0 && !selection_.choices.scene) {
      for (uint32_t node = 0; node < document_.nodes.size(); ++node) {
        if (!rig_->has_parent(node)) roots.push_back(node);
      }
      return roots;
    }
    const auto default_scene = document_.root.find("scene");
    const size_t scene =
        selection_.choices.scene
            ? document_.file().with_error_context([&] { return scenes.index_of(*selection_.choices.scene); })
        : default_scene ? scenes.index_of(*default_scene)
                        : 0;
    std::set<size_t> seen;
    for (const json::Entry& reference : scenes[scene].list("nodes")) {
      const uint32_t node = document_.nodes.index_of(reference);
      if (seen.insert(node).second) roots.push_back(node);
    }
    // Some exporters list a node both here and under its parent.
    if (roots.size() > 1) std::erase_if(roots, [&](uint32_t node) { return rig_->has_parent(node); });
    return roots;
  }

  void collect_primitives(uint32_t index) {
    const Item& node = document_.nodes[index];
    const Importer::NestingGuard guard(importer_, node.location());
    if (const auto mesh = node.find("mesh")) {
      const auto skin = node.find("skin");
      const MeshKey key{document_.meshes.index_of(*mesh), rig_->state(index, time()).weights,
                        skin ? std::optional(document_.skins.index_of(*skin)) : std::nullopt,
                        rig_->morphs(index) ? std::optional(index) : std::nullopt};
      const auto [entry, is_new] = surfaces_by_mesh_.try_emplace(key);
      if (is_new) entry->second = collect_mesh_primitives(key, index);
      surfaces_by_node_[index] = &entry->second;
    }
    for (const json::Entry& child : node.list("children")) collect_primitives(document_.nodes.index_of(child));
  }

  /// The key is a mesh, its morph weights, its skin, and the node if the weights are animated. Nodes that agree in
  /// these share their triangles.
  using MeshKey = std::tuple<uint32_t, std::vector<float>, std::optional<uint32_t>, std::optional<uint32_t>>;

  std::vector<Surface> collect_mesh_primitives(const MeshKey& key, uint32_t node) {
    const auto& [mesh, weights, skin, morphing_node] = key;
    std::vector<Surface> surfaces;
    for (const Item& primitive : document_.meshes[mesh].items("primitives")) {
      if (!has_triangles(primitive) && !(takes_points_and_lines_ && has_points_or_lines(primitive))) {
        if (has_points_or_lines(primitive)) points_and_lines_.push_back(primitive);
        continue;
      }
      const uint64_t count = triangle_count(primitive, document_);
      primitive.location().with_error_context([&] { importer_.triangles().claim(count); });
      const auto [material, uv_sets] = materials_.of(primitive);
      surfaces.push_back({uses_.size(), material});
      uses_.push_back({primitive, uv_sets, node, skin ? document_.skins[*skin] : Item()});
    }
    return surfaces;
  }

  /// Adds a node and its descendants to `parent`. It leaves out nodes that lead to no shape or light, such as joints.
  void add_subtree(uint32_t index, bool is_shown, Node& parent) {
    const Item& item = document_.nodes[index];
    Node node{.name = item.text("name"),
              .transform = rig_->state(index, time()).transform(),
              .visible = is_visible(item),
              .motion = plays() ? motion_of_node(rig_, index) : nullptr};
    if (const auto camera = item.find("camera")) add_camera(document_.cameras[*camera], index);
    if (const auto light = item.extension("KHR_lights_punctual").find("light")) {
      const auto read = [&](const Item& each) { return read_light(each, importer_.warnings()); };
      node.light = read(document_.lights[*light]);
      node.light_animation = properties_.sample<Light>(document_.lights[*light], read);
      contents_.has_physical_lights = true;
    }
    node.visibility_animation = properties_.sample<bool>(item, is_visible);
    node.animate_properties(static_cast<float>(time()));
    if (!plays()) node.light_animation = nullptr;
    if (!plays()) node.visibility_animation = nullptr;
    if (const Item own = item.extension(own_extension)) {
      read_own_node(own, materials_.references(), node);
      if (own.find("material")) node.material = materials_.of(own).id;
      contents_.has_physical_lights = contents_.has_physical_lights || node.light;
    }
    is_shown = is_shown && node.visible;
    if (item.find("mesh") && item.find("skin")) {  // Skinning has put the mesh in world space.
      add(with_surfaces({.name = node.name, .visible = is_shown}, index), item, contents_.root);
    } else if (item.find("mesh")) {
      node = with_surfaces(std::move(node), index);
    }
    for (const json::Entry& child : item.list("children")) add_subtree(document_.nodes.index_of(child), is_shown, node);
    if (const auto matrices = item.extension(own_extension).find("instances"))
      instance({.children = std::exchange(node.children, {})}, read_own_instances(*matrices, document_), item, node);
    add(std::move(node), item, parent);
  }

  void add(Node node, const Item& item, Node& parent) {
    if (!node.shape && !node.light && node.children.empty()) return;
    parent.children.push_back(importer_.add_node(std::move(node), item.location()));
  }

  Node with_surfaces(Node node, uint32_t index) {
    const Item& item = document_.nodes[index];
    const Item instancing = item.extension("EXT_mesh_gpu_instancing");
    const std::vector<Surface>& surfaces = *surfaces_by_node_.at(index);
    Node prototype{.name = document_.meshes[item.require("mesh")].text("name")};
    if (node.name.empty()) node.name = prototype.name;

    Node& holder = instancing ? prototype : node;
    for (const auto& [use, material] : surfaces) {
      const Node part{.name = importer_.material(material).name,
                      .shape = meshes_[use].mesh,
                      .material = material,
                      .deformation = meshes_[use].deformation};
      if (surfaces.size() > 1) add(part, item, holder);
      if (surfaces.size() == 1)
        std::tie(holder.shape, holder.material, holder.deformation) =
            std::tie(part.shape, part.material, part.deformation);
    }
    if (instancing)
      instance(std::move(prototype), read_instances(instancing["attributes"], document_), instancing, node);
    return node;
  }

  void instance(Node prototype, std::span<const Transform> transforms, const Item& item, Node& parent) {
    const NodeId id = importer_.add_node(std::move(prototype), item.location());
    for (const Transform& transform : transforms)
      parent.children.push_back(importer_.add_node({.transform = transform, .instance = id}, item.location()));
  }

  void add_camera(const Item& item, uint32_t node) {
    const Affine scene_from_file = to_affine(selection_.up == UpAxis::z ? upright_from_z : Pose());
    const Affine scene_from_camera = scene_from_file * rig_->world_from(node, time());
    auto [camera, aspect] = read_camera(item, scene_from_camera);
    const RenderSettings defaults;
    const float image_aspect = aspect && *aspect > 0 ? *aspect : static_cast<float>(defaults.aspect());
    const auto longer = static_cast<float>(max(defaults.width, defaults.height));
    camera.image_width = static_cast<uint32_t>(max(rint(longer * min(image_aspect, 1.0f)), 1.0f));
    camera.image_height = static_cast<uint32_t>(max(rint(longer / max(image_aspect, 1.0f)), 1.0f));
    const auto lens = properties_.sample<Camera>(item, [](const Item& each) { return read_camera(each, {}).camera; });
    if (lens) camera = lens->at(time(), camera);
    if (plays()) camera.motion = motion_of_camera(rig_, node, scene_from_file, lens);
    std::string name = document_.nodes[node].text("name", item.text("name"));
    name = camera_names_.claim(name.empty() ? fmt::format("camera-{}", contents_.cameras.size() + 1) : name);
    if (rig_->can_move_in_world(node) || properties_.can_animate(item)) camera.follows = name;
    contents_.cameras.push_back({name, camera});
    contents_.exact_camera_positions.push_back(scene_from_camera.translation);
  }

  void note_choices() {
    const auto offer = [&](const Table& table, std::string_view what, std::string_view remark) {
      std::vector<std::string> names = table.labels();
      for (std::string& name : names) name = quote(name);
      importer_.note(fmt::format("{} has the {} {}; {}", document_.file().path().filename().string(), what,
                                 fmt::join(names, ", "), remark));
    };
    if (document_.scenes.size() > 1 && !selection_.choices.scene)
      offer(document_.scenes, "scenes", "--scene chooses one");
    if (document_.variants.size() > 0 && !selection_.choices.variant)
      offer(document_.variants, "variants", "--variant chooses one");
    if (document_.animations.size() > 0 && !selection_.time && !selection_.choices.animation &&
        selection_.playback != Playback::always) {
      offer(document_.animations, "animations", "it is at rest without --time or --frames");
    }
    if (rig_->has_skipped_animations()) {
      offer(document_.animations, "animations",
            "of those that move the same node the first plays, and --animation chooses another");
      importer_.warnings().corrected(correction::clips);
    }
  }

  Importer& importer_;
  Document document_;
  Selection selection_;
  SharedRig rig_;
  PropertyAnimations properties_;
  Materials materials_;

  std::map<MeshKey, std::vector<Surface>> surfaces_by_mesh_;
  std::map<size_t, const std::vector<Surface>*> surfaces_by_node_;
  std::vector<PrimitiveUse> uses_;
  std::vector<PosedMesh> meshes_;  ///< There is a mesh for each of `uses_`.
  std::vector<Item> points_and_lines_;
  bool takes_points_and_lines_ = false;

  UniqueNames camera_names_;
  FileContents contents_;
};

}  // namespace
}  // namespace gltf

FileContents read_gltf(const SourceFile& file, const Selection& selection, Importer& importer) {
  return gltf::SceneReader(file, selection, importer).read();
}

}  // namespace twinray::io
