#include "scene/io/json/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/json/keyframes.h"
#include "scene/io/json/meshes.h"
#include "scene/io/wording.h"

namespace twinray::io {
namespace json {
namespace {

template <typename Definition>
using ByName = std::map<std::string_view, Definition>;

template <typename Definition>
Definition& look_up(ByName<Definition>& definitions, const Entry& reference, std::string_view kind) {
  const std::string& name = reference.as_string();
  if (const auto found = definitions.find(name); found != definitions.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& definition : definitions) names.push_back(definition.first);
  reference.place().fail(unknown_name(kind, name, names));
}

void check_version(const Entry& entry) {
  const uint32_t version = entry.as_whole_number({.lowest = 1});
  if (version > newest_version) {
    entry.fail(fmt::format("is {}, but this release of Twinray reads up to version {}", version, newest_version));
  }
}

Transform take_transform(Object& node) {
  Pose pose;
  take_fields(node, pose);
  const auto entry = node.take("matrix");
  if (!entry) return pose;

  for_each_field(pose, [&](const auto& field, const auto& /*value*/) {
    if (node.peek(field.name)) entry->fail(fmt::format("cannot be combined with \"{}\"", field.name));
  });
  const std::vector<Entry> rows = entry->items(4, "rows");
  glm::mat4 transposed;
  for (int row = 0; row < 4; ++row) transposed[row] = rows[row].as_vector<4>();
  return glm::transpose(transposed);
}

/// It recurses as deep as nodes and files nest, so what has many locals and does not recurse is kept out of line.
class SceneReader {
 public:
  SceneReader(Selection selection, Importer& importer) : selection_(std::move(selection)), importer_(importer) {}

  FileContents read(const Value& document) {
    Object scene(Entry("scene", document));
    if (const auto version = scene.take("version")) check_version(*version);
    const Staging staging{scene.take("camera"),  scene.take("cameras"),     scene.take("render"),
                          scene.take("display"), scene.take("environment"), scene.take("time")};
    const auto materials = scene.take("materials");
    const auto meshes = scene.take("meshes");
    const auto prototypes = scene.take("prototypes");
    const auto root = scene.take("root");
    const auto nodes = scene.take("nodes");
    scene.take("$schema");
    scene.finish();  // Now, or a misspelt "materials" would be reported as an unknown material.

    FileContents contents = read_staging(staging);
    if (materials) read_materials(*materials);
    if (meshes) meshes_ = read_meshes(*meshes, importer_);
    if (prototypes) read_prototypes(*prototypes);
    if (root) contents.root = read_root(*root);
    if (nodes) contents.root.children = read_nodes(*nodes);
    return contents;
  }

 private:
  /// Read when it is first needed, so that prototypes may name each other in any order.
  struct Prototype {
    Entry definition;
    std::optional<NodeId> node;
  };

  struct Staging {
    std::optional<Entry> camera, cameras, settings, display, environment, time;
  };

  [[gnu::noinline]] FileContents read_staging(const Staging& staging) {
    const auto& [camera, cameras, settings, display, environment, time] = staging;
    FileContents contents;
    if (time) contents.time = time->as_float();
    if (time && !is_finite(contents.time)) time->fail("must be a finite number");
    if (time && !selection_.time) selection_.time = contents.time;
    if (cameras) contents.cameras = read_cameras(*cameras);
    if (!contents.cameras.empty()) contents.camera = contents.cameras.front().camera;
    if (camera)
      contents.camera = camera->is_string() ? look_up(cameras_, *camera, "camera") : read_camera(Object(*camera));
    if (settings) contents.settings = read_object<RenderSettings>(*settings);
    if (display) contents.display = read_object<Display>(*display);
    if (environment) contents.environment = read_object<Environment>(*environment, references_);
    if (contents.settings.shutter > 0 && !selection_.time) selection_.time = 0;
    return contents;
  }

  /// Poses the value, and gives what goes on animating it.
  template <HasFields Parameters, typename Value>
  SharedAnimation<Value> take_keyframes(Object& object, Value& value) {
    const auto entry = object.take("keyframes");
    if (!entry) return nullptr;
    const auto keyframes = std::make_shared<Keyframes<Value>>(read_keyframes<Parameters>(*entry));
    if (!keyframes->keyframes().empty()) {
      if (object.peek("matrix")) entry->fail("cannot be combined with \"matrix\"");
      importer_.note_animation();
    }
    value = keyframes->at(selection_.time.value_or(0), value);
    return selection_.playback == Playback::never ? nullptr : keyframes;
  }

  Camera read_camera(Object object) {
    Camera camera;
    take_fields(object, camera);
    camera.motion = take_keyframes<Camera>(object, camera);
    object.finish();
    return camera;
  }

  std::vector<NamedCamera> read_cameras(const Entry& entry) {
    std::vector<NamedCamera> cameras;
    std::set<std::string> names;
    for (const Member& member : entry.members()) {
      Object object{Entry(member)};
      NamedCamera& view = cameras.emplace_back(NamedCamera{.name = take_name(object, member.key)});
      if (!names.insert(view.name).second) object.fail({"name", "must differ from those of the other cameras"});
      view.camera = read_camera(object);
      cameras_.emplace(member.key, view.camera);
    }
    return cameras;
  }

  /// All have their ids before any is read, so that mixes may name them in any order.
  [[gnu::noinline]] void read_materials(const Entry& entry) {
    for (const Member& member : entry.members())
      materials_.emplace(member.key, importer_.add_material({}, member.key_place));
    for (const Member& member : entry.members()) {
      Object object{Entry(member)};
      Material material{.name = take_name(object, member.key)};
      take_fields(object, material.scatterer, references_);
      take_fields(object, material, references_);
      object.finish();
      importer_.set_material(materials_.at(member.key), std::move(material), object.place());
    }
  }

  void read_prototypes(const Entry& entry) {
    for (const Member& member : entry.members()) prototypes_.emplace(member.key, Prototype{Entry(member)});
    for (const Member& member : entry.members()) node_of(prototypes_.at(member.key), member.key_place);
  }

  NodeId node_of(Prototype& prototype, const Place& named_at) {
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
    return node_of(look_up(prototypes_, reference, "prototype"), reference.place());
  }

  Node read_root(const Entry& entry) {
    Object object(entry);
    Node root = take_childless_node(object);
    object.finish();
    return root;
  }

  std::vector<NodeId> read_nodes(const Entry& list) {
    std::vector<NodeId> nodes;
    for (const Entry& item : list.items()) nodes.push_back(item.is_string() ? node_named_by(item) : read_node(item));
    return nodes;
  }

  NodeId read_node(const Entry& entry, std::string_view default_name = {}) {
    const Importer::Level level(importer_, entry.place());
    Object object(entry);
    Node node = take_childless_node(object, default_name);
    if (const auto children = object.take("children")) node.children = read_nodes(*children);
    object.finish();
    return importer_.add_node(std::move(node), entry.place());
  }

  Node take_childless_node(Object& object, std::string_view default_name = {}) {
    Node node = take_lone_node(object, default_name);
    node.instance = take_instance(object);
    return node;
  }

  [[gnu::noinline]] Node take_lone_node(Object& object, std::string_view default_name) {
    Node node{.name = take_name(object, default_name), .transform = take_transform(object)};
    node.motion = take_keyframes<Pose>(object, node.transform);
    if (const auto visible = object.take("visible")) node.visible = visible->as_bool();
    if (const auto shape = object.take("shape")) {
      node.shape = shape->is_string() ? look_up(meshes_, *shape, "mesh") : read_object<Shape>(*shape);
    }
    if (const auto light = object.take("light")) node.light = read_object<Light>(*light);
    if (const auto material = object.take("material")) node.material = look_up(materials_, *material, "material");
    return node;
  }

  std::optional<NodeId> take_instance(Object& node) {
    const auto file = node.take("file");
    const auto instance = node.take("instance");
    if (file && instance) instance->fail("cannot be combined with \"file\"");
    if (file) return take_file(*file, node);
    if (instance) return node_named_by(*instance);
    return std::nullopt;
  }

  NodeId take_file(const Entry& file, Object& node) {
    Selection selection = selection_;
    for (const auto& [key, choice] :
         {std::pair{"scene", &selection.scene}, {"variant", &selection.variant}, {"animation", &selection.animation}}) {
      if (const auto entry = node.take(key))
        *choice = entry->is_string() ? entry->as_string() : std::to_string(entry->as_whole_number({}));
    }
    const auto time = node.take("time");
    if (time) {
      selection.time = time->as_float();
      selection.playback = Playback::never;
    }
    if (const auto defines = node.take("defines")) {
      for (const Member& member : defines->members()) selection.defines[member.key] = Entry(member).as_string();
    }
    const auto materials = node.take("materials");
    const NodeId prototype = importer_.include(file.as_string(), file.place(), selection);
    if (time) importer_.expect_animation(file.place().resolve(file.as_string()));
    if (!materials) return prototype;

    std::vector<Replacement> replacements;
    for (const Member& member : materials->members()) {
      replacements.push_back({member.key, look_up(materials_, Entry(member), "material")});
    }
    return importer_.with_materials(prototype, std::move(replacements), materials->place());
  }

  Selection selection_;
  Importer& importer_;
  References references_{.image = [this](const Entry& name) { return importer_.image(name.as_string(), name.place()); },
                         .material = [this](const Entry& name) { return look_up(materials_, name, "material"); }};
  ByName<Camera> cameras_;
  ByName<MaterialId> materials_;
  ByName<SharedMesh> meshes_;
  ByName<Prototype> prototypes_;
  std::vector<std::string> open_prototypes_;  ///< Each instances the next.
};

}  // namespace
}  // namespace json

FileContents read_json(const SourceFile& file, const Selection& selection, Importer& importer) {
  return json::SceneReader(selection, importer).read(json::parse(file));
}

}  // namespace twinray::io
