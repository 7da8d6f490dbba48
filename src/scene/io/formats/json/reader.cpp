#include "scene/io/formats/json/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/messages.h"
#include "scene/io/formats/json/file_placer.h"
#include "scene/io/formats/json/globals.h"
#include "scene/io/formats/json/keyframes.h"
#include "scene/io/formats/json/meshes.h"
#include "scene/io/formats/json/transforms.h"
#include "scene/io/formats/json/unused_text.h"

namespace twinray::io {
namespace json {
namespace {

void check_version(const Entry& entry) {
  const uint32_t version = entry.as_whole_number({.lowest = 1});
  if (version > newest_version) {
    entry.fail(fmt::format("is {}, but this release of Twinray reads up to version {}", version, newest_version));
  }
}

/// Reads one scene.json. It recurses as deep as nodes and files nest, so the functions that have many locals and do not
/// recurse are kept out of line to save stack.
class SceneReader {
 public:
  SceneReader(Selection selection, Importer& importer) : selection_(std::move(selection)), importer_(importer) {}

  /// Makes a reader that applies the text to `scene` as an edit. The arguments must outlive it.
  SceneReader(const Scene& scene, const NamedAssets& assets, Importer& importer)
      : selection_{.time = scene.time()}, importer_(importer), base_(&scene), assets_(&assets) {
    for (size_t id = 0; id < scene.materials().size(); ++id)
      materials_.emplace(scene.materials()[id].name, static_cast<MaterialId>(id));
    meshes_.insert(assets.meshes.begin(), assets.meshes.end());
  }

  FileContents read(const Value& document) {
    Object scene(Entry("scene", document));
    if (const auto version = scene.take("version")) check_version(*version);
    const auto globals = GlobalsReader::Entries::take(scene);
    const auto materials = scene.take("materials");
    const auto meshes = scene.take("meshes");
    const auto prototypes = scene.take("prototypes");
    const auto root = scene.take("root");
    const auto nodes = scene.take("nodes");
    scene.take("$schema");
    scene.finish();  // Check the keys now, or a misspelt "materials" would be reported as an unknown material.

    FileContents contents = globals_.read(globals);
    if (materials) read_materials(*materials);
    if (meshes) meshes_.merge(read_meshes(*meshes, importer_));
    if (prototypes) read_prototypes(*prototypes);
    if (root) read_root(*root, contents.root);
    if (nodes) std::ranges::copy(read_nodes(*nodes), std::back_inserter(contents.root.children));
    globals_.follow_cameras(contents);
    files_.finish(*document.location.file, contents);
    return contents;
  }

  const std::vector<std::string>& defined_materials() const { return defined_materials_; }

 private:
  /// A prototype is read when it is first needed, so that prototypes may name each other in any order.
  struct Prototype {
    Entry definition;
    std::optional<NodeId> node;
  };

  /// Reads "materials". All of them get their ids before any is read, so that mixes may name them in any order.
  [[gnu::noinline]] void read_materials(const Entry& entry) {
    for (const Member& member : entry.members()) {
      if (!materials_.contains(member.key))
        materials_.emplace(member.key, importer_.add_material({}, member.key_location));
    }
    for (const Member& member : entry.members()) {
      Object object{Entry(member)};
      Material material{.name = take_name(object, member.key)};
      take_fields(object, material.bsdf_params, references_);
      take_fields(object, material, references_);
      object.finish();
      material.missing_images.record = find_missing_images(Entry(member), references_);
      for (const MaterialId id : materials_replaced_by(member.key)) {
        material.origins = importer_.material(id).origins;
        importer_.set_material(id, material, object.location());
      }
      defined_materials_.push_back(material.name);
    }
  }

  /// Returns every material that a definition replaces. In an edited scene, several files may each have brought one of
  /// this name.
  std::vector<MaterialId> materials_replaced_by(std::string_view key) const {
    std::vector ids{materials_.at(key)};
    for (size_t id = static_cast<size_t>(ids[0]) + 1; base_ != nullptr && id < base_->materials().size(); ++id) {
      if (base_->materials()[id].name == key) ids.push_back(static_cast<MaterialId>(id));
    }
    return ids;
  }

  void read_prototypes(const Entry& entry) {
    for (const Member& member : entry.members()) prototypes_.emplace(member.key, Prototype{Entry(member)});
    for (const Member& member : entry.members()) node_of(prototypes_.at(member.key), member.key_location);
  }

  NodeId node_of(Prototype& prototype, const SourceLocation& named_at) {
    if (prototype.node) return *prototype.node;
    const std::string_view name = prototype.definition.name();
    if (const auto first = std::ranges::find(open_prototypes_, name); first != open_prototypes_.end()) {
      named_at.fail("prototypes instance each other: " + describe_cycle({first, open_prototypes_.end()}));
    }
    open_prototypes_.emplace_back(name);
    prototype.node = read_node(prototype.definition, name);
    open_prototypes_.pop_back();
    return *prototype.node;
  }

  NodeId node_named_by(const Entry& reference) {
    return node_of(look_up(prototypes_, reference, "prototype"), reference.location());
  }

  void read_root(const Entry& entry, Node& root) {
    Object object(entry);
    std::vector<NodeId> children = std::move(root.children);
    root = take_childless_node(object);
    root.children = std::move(children);
    object.finish();
  }

  std::vector<NodeId> read_nodes(const Entry& list) {
    std::vector<NodeId> nodes;
    for (const Entry& item : list.items()) nodes.push_back(item.is_string() ? node_named_by(item) : read_node(item));
    return nodes;
  }

  NodeId read_node(const Entry& entry, std::string_view default_name = {}) {
    const Importer::NestingGuard guard(importer_, entry.location());
    Object object(entry);
    Node node = take_childless_node(object, default_name);
    if (const auto children = object.take("children")) node.children = read_nodes(*children);
    object.finish();
    return importer_.add_node(std::move(node), entry.location());
  }

  Node take_childless_node(Object& object, std::string_view default_name = {}) {
    Node node = take_node_properties(object, default_name);
    take_instance(object, node);
    return node;
  }

  [[gnu::noinline]] Node take_node_properties(Object& object, std::string_view default_name) {
    Node node{.name = take_name(object, default_name), .transform = take_transform(object).value_or(Pose())};
    node.motion = take_keyframes<Pose>(object, node.transform, selection_, importer_);
    if (const auto visible = object.take("visible")) node.visible = visible->as_bool();
    if (const auto shape = object.take("shape")) node.shape = read_shape(*shape);
    if (const auto doubled = object.take("doubled")) node.doubled = doubled->as_bool();
    if (const auto dynamic = object.take("dynamic")) node.dynamic = dynamic->as_bool();
    if (const auto class_id = object.take("class")) node.class_id = class_id->as_whole_number(limits::classes);
    if (const auto part = object.take("model_part")) node.is_model_part = part->as_bool();
    take_fields(object, node.roles);
    take_fields(object, node.subdivision);
    if (const auto light = object.take("light"))
      node.light = read_object<Light>(*light, references_.requiring_images());
    if (const auto material = object.take("material")) node.material = look_up(materials_, *material, "material");
    return node;
  }

  Shape read_shape(const Entry& entry) {
    return entry.is_string() ? look_up(meshes_, entry, "mesh") : read_object<Shape>(entry);
  }

  void take_instance(Object& object, Node& node) {
    const auto file = object.take("file");
    const auto instance = object.take("instance");
    if (file && instance) instance->fail("cannot be combined with \"file\"");
    if (file) files_.place(*file, object, node);
    if (instance) node.instance = node_named_by(*instance);
  }

  Selection selection_;
  Importer& importer_;
  const Scene* base_ = nullptr;
  const NamedAssets* assets_ = nullptr;
  References references_ =
      make_references(assets_, importer_, [this](const Entry& name) { return look_up(materials_, name, "material"); });
  OverrideSources override_sources_{references_, [this](const Entry& entry) { return read_shape(entry); },
                                    [this](const Entry& entry) { return read_node(entry); },
                                    [this](Object& object, Transform& transform) {
                                      return take_keyframes<Pose>(object, transform, selection_, importer_);
                                    }};
  GlobalsReader globals_{selection_, references_, base_, importer_};
  FilePlacer files_{selection_, override_sources_, importer_};
  ByName<MaterialId> materials_;
  std::vector<std::string> defined_materials_;
  ByName<SharedMesh> meshes_;
  ByName<Prototype> prototypes_;
  std::vector<std::string> open_prototypes_;  ///< The prototypes that are being read. Each instances the next.
};

}  // namespace

References make_references(const NamedAssets* assets, Importer& importer,
                           std::function<MaterialId(const Entry&)> material) {
  const auto find_image = [assets, &importer](const Entry& name, bool is_required) -> SharedImage {
    if (assets != nullptr && assets->images.contains(name.as_string())) return assets->images.at(name.as_string());
    if (is_required) return importer.required_image(name.as_string(), name.location());
    return importer.image(name.as_string(), name.location());
  };
  const auto find_voxels = [assets, &importer](const Entry& file, const std::string& name) -> SharedVoxels {
    if (assets != nullptr && assets->grids.contains(file.as_string())) return assets->grids.at(file.as_string());
    return importer.voxels(file.location().resolve(file.as_string()), name);
  };
  return {.image = [find_image](const Entry& name) { return find_image(name, false); },
          .material = std::move(material),
          .required_image = [find_image](const Entry& name) { return find_image(name, true); },
          .voxels = find_voxels};
}

}  // namespace json

FileContents read_json(const SourceFile& file, const Selection& selection, Importer& importer) {
  return json::SceneReader(selection, importer).read(json::parse(file));
}

EditContents read_json_edit(const SourceFile& file, const Scene& scene, const NamedAssets& assets, Importer& importer) {
  json::SceneReader reader(scene, assets, importer);
  return {reader.read(json::parse(file)), reader.defined_materials()};
}

}  // namespace twinray::io
