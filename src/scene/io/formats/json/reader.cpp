#include "scene/io/formats/json/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/messages.h"
#include "scene/io/formats/json/calibration.h"
#include "scene/io/formats/json/changes.h"
#include "scene/io/formats/json/keyframes.h"
#include "scene/io/formats/json/meshes.h"
#include "scene/io/formats/json/override_reader.h"
#include "scene/io/formats/json/transforms.h"
#include "scene/io/formats/json/unused_text.h"

namespace twinray::io {
namespace json {
namespace {

template <typename Definition>
using ByName = std::map<std::string_view, Definition>;

template <typename Definition>
Definition& look_up(ByName<Definition>& definitions, const Entry& reference, std::string_view kind) {
  const std::string& name = reference.as_string();
  if (const auto found = definitions.find(name); found != definitions.end()) return found->second;
  reference.location().fail(unknown_name(kind, name, keys_of(definitions)));
}

void check_version(const Entry& entry) {
  const uint32_t version = entry.as_whole_number({.lowest = 1});
  if (version > newest_version) {
    entry.fail(fmt::format("is {}, but this release of Twinray reads up to version {}", version, newest_version));
  }
}

FileContents contents_of(const Scene& scene) {
  return {.root = scene.node(Scene::root),
          .camera = scene.camera,
          .cameras = scene.cameras,
          .settings = scene.settings,
          .environment = scene.environment,
          .background = scene.background,
          .display = scene.display,
          .output = scene.output,
          .time = scene.time()};
}

/// Reads one scene.json. It recurses as deep as nodes and files nest, so the functions that have many locals and do not
/// recurse are kept out of line to save stack.
class SceneReader {
 public:
  SceneReader(Selection selection, Importer& importer) : selection_(std::move(selection)), importer_(importer) {}

  /// Makes read() apply the text to this scene as an edit. Both arguments must outlive the reader.
  void begin_with(const Scene& scene, const NamedAssets& assets) {
    assets_ = &assets;
    base_ = &scene;
    selection_.time = scene.time();
    for (const NamedCamera& view : scene.cameras) cameras_.emplace(view.name, view);
    for (size_t id = 0; id < scene.materials().size(); ++id)
      materials_.emplace(scene.materials()[id].name, static_cast<MaterialId>(id));
    meshes_.insert(assets.meshes.begin(), assets.meshes.end());
  }

  FileContents read(const Value& document) {
    Object scene(Entry("scene", document));
    if (const auto version = scene.take("version")) check_version(*version);
    const GlobalEntries globals{scene.take("camera"),     scene.take("cameras"),     scene.take("render"),
                                scene.take("display"),    scene.take("environment"), scene.take("time"),
                                scene.take("background"), scene.take("output")};
    const auto materials = scene.take("materials");
    const auto meshes = scene.take("meshes");
    const auto prototypes = scene.take("prototypes");
    const auto root = scene.take("root");
    const auto nodes = scene.take("nodes");
    scene.take("$schema");
    scene.finish();  // Check the keys now, or a misspelt "materials" would be reported as an unknown material.

    FileContents contents = read_globals(globals);
    if (materials) read_materials(*materials);
    if (meshes) meshes_.merge(read_meshes(*meshes, importer_));
    if (prototypes) read_prototypes(*prototypes);
    if (root) read_root(*root, contents.root);
    if (nodes) std::ranges::copy(read_nodes(*nodes), std::back_inserter(contents.root.children));
    follow_cameras(contents);
    for (const auto& [kind, member] : kinds_of_choice) {
      if (!(selection_.choices.*member) || selection_.inherited_choices.*member || taken_.*member) continue;
      document.location.file->fail(
          fmt::format("no file that it places has the {} {}", kind, quote(*(selection_.choices.*member))));
    }
    contents.choices = taken_;
    contents.variants = variants_;
    return contents;
  }

  const std::vector<std::string>& defined_materials() const { return defined_materials_; }

 private:
  /// A prototype is read when it is first needed, so that prototypes may name each other in any order.
  struct Prototype {
    Entry definition;
    std::optional<NodeId> node;
  };

  /// The top-level members that concern the whole scene and not its nodes.
  struct GlobalEntries {
    std::optional<Entry> camera, cameras, settings, display, environment, time, background, output;
  };

  [[gnu::noinline]] FileContents read_globals(const GlobalEntries& globals) {
    const auto& [camera, cameras, settings, display, environment, time, background, output] = globals;
    FileContents contents = base_ != nullptr ? contents_of(*base_) : FileContents();
    if (time) contents.time = time->as_float();
    if (time && !is_finite(contents.time)) time->fail("must be a finite number");
    if (time && !selection_.time) selection_.time = contents.time;
    settings_ = contents.settings;
    if (settings) read_into(*settings, settings_);
    read_all_cameras(camera, cameras, contents);
    contents.is_native = true;
    if (settings) read_into(*settings, contents.settings);
    if (display) read_into(*display, contents.display);
    if (output) read_into(*output, contents.output);
    if (background) read_into(*background, contents.background);
    if (environment) read_into(*environment, contents.environment);
    if (environment && (!environment->is_object() || Object(*environment).peek("image")))
      contents.environment.missing_images.record = find_missing_images(*environment, references_);
    if (contents.settings.shutter > 0 && !selection_.time) selection_.time = 0;
    return contents;
  }

  void read_all_cameras(const std::optional<Entry>& camera, const std::optional<Entry>& cameras,
                        FileContents& contents) {
    const bool had_no_camera = contents.cameras.empty() && contents.camera == Camera{};
    const std::optional<size_t> chosen = base_ != nullptr ? base_->chosen_camera() : std::nullopt;
    if (cameras) read_cameras(*cameras, contents.cameras);
    if (chosen) contents.camera = contents.cameras[*chosen].camera;
    if (chosen && !camera) contents.camera_name = contents.cameras[*chosen].name;
    if (camera ? base_ != nullptr && camera->is_null() : had_no_camera) {
      contents.camera = contents.cameras.empty() ? Camera{} : contents.cameras.front().camera;
    } else if (camera && camera->is_string()) {
      const NamedCamera& view = look_up(cameras_, *camera, "camera");
      contents.camera = view.camera;
      contents.camera_name = view.name;
    } else if (camera) {
      read_into(*camera, contents.camera);
    }
    if (base_ != nullptr && contents.camera != base_->camera)
      follow_image_size(base_->camera, contents.camera, contents.settings);
  }

  void take_follows(Object& object, Camera& camera) {
    const auto entry = object.take("follows");
    if (!entry) return;
    if (object.peek("keyframes")) entry->fail("cannot be combined with \"keyframes\"");
    camera.follows = entry->as_name();
    const auto origin = object.take("followed_origin");
    camera.followed_origin = origin ? origin->as_vector<3>() : Vec3(0);
    followed_.emplace(camera.follows, entry->location());
  }

  /// Gives each camera that "follows" a placed file's camera that camera's animation. The placed files must have been
  /// read.
  void follow_cameras(FileContents& contents) {
    const auto follow = [&](Camera& camera) {
      const auto named = followed_.find(camera.follows);
      if (named == followed_.end()) return;
      if (const auto found = importer_.animated_cameras().find(camera.follows);
          found != importer_.animated_cameras().end()) {
        camera.motion = found->second;
      } else {
        importer_.warnings().add(named->second,
                                 fmt::format("no placed file has an animated camera {}", quote(camera.follows)));
      }
    };
    follow(contents.camera);
    for (NamedCamera& view : contents.cameras) follow(view.camera);
  }

  /// Takes "keyframes", sets the value to its state at the selected time, and returns the animation, or null if it is
  /// not to play.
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

  /// Reads an object into existing parameters. The fields that the object leaves out stay as they are.
  template <HasFields Parameters>
  void read_into(const Entry& entry, Parameters& parameters) {
    const bool is_edit = base_ != nullptr;
    if (is_edit && entry.is_null()) {
      parameters = {};
      return;
    }
    Object object(entry);
    if (is_edit) take_nulls(object, parameters);
    if (is_edit) clear_alternatives(object, parameters);
    take_fields(object, parameters,
                std::is_same_v<Parameters, Background> ? references_.requiring_images() : references_);
    if constexpr (std::is_same_v<Parameters, Camera>) {
      take_calibration(object, parameters, settings_);
      if (object.peek("keyframes")) parameters.follows.clear();
      take_follows(object, parameters);
      if (is_edit && take_null(object, "keyframes")) {
        parameters.motion = nullptr;
      } else if (const bool keeps_motion = parameters.motion && !object.peek("keyframes"); !keeps_motion) {
        parameters.motion = take_keyframes<Camera>(object, parameters);
      }
    }
    object.finish();
  }

  Camera read_camera(Object object) {
    Camera camera;
    take_fields(object, camera);
    take_calibration(object, camera, settings_);
    take_follows(object, camera);
    camera.motion = take_keyframes<Camera>(object, camera);
    object.finish();
    return camera;
  }

  void read_cameras(const Entry& entry, std::vector<NamedCamera>& cameras) {
    const size_t earlier = cameras.size();
    std::set<std::string> names;
    for (const Member& member : entry.members()) {
      Object object{Entry(member)};
      NamedCamera view{.name = take_name(object, member.key)};
      if (!names.insert(view.name).second) object.fail({"name", "must differ from those of the other cameras"});
      view.camera = read_camera(object);
      cameras_[member.key] = view;
      const std::span replaceable(cameras.data(), earlier);
      const auto replaced = std::ranges::find(replaceable, view.name, &NamedCamera::name);
      (replaced != replaceable.end() ? *replaced : cameras.emplace_back()) = std::move(view);
    }
  }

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
    node.motion = take_keyframes<Pose>(object, node.transform);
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
    if (file) take_file(*file, object, node);
    if (instance) node.instance = node_named_by(*instance);
  }

  [[gnu::noinline]] Selection take_selection(Object& node) const {
    Selection selection{.time = selection_.time, .playback = selection_.playback, .defines = selection_.defines};
    for (const auto& [key, member] : kinds_of_choice) {
      const std::optional<std::string>& outermost = selection_.inherited_choices.*member;
      selection.inherited_choices.*member = outermost ? outermost : selection_.choices.*member;
      if (const auto entry = node.take(key))
        selection.choices.*member =
            entry->is_string() ? entry->as_string() : std::to_string(entry->as_whole_number({}));
    }
    if (const auto time = node.take("time")) {
      selection.time = time->as_float();
      selection.playback = Playback::never;
    }
    if (const auto up = node.take("up")) selection.up = read_value<UpAxis>(*up, {}, {}, {});
    take_fields(node, selection.normalization);
    if (const auto defines = node.take("defines")) {
      for (const Member& member : defines->members()) selection.defines[member.key] = Entry(member).as_string();
    }
    return selection;
  }

  void take_file(const Entry& file, Object& object, Node& node) {
    const Selection selection = take_selection(object);
    const auto materials = object.take("materials");
    const auto overrides = object.take("overrides");
    const Importer::PlacedFile placed = importer_.include(
        file.as_string(), file.location(), selection,
        overrides ? read_overrides(*overrides, override_sources_, importer_.warnings()) : FileEdits());
    if (object.peek("time")) importer_.expect_animation(file.location().resolve(file.as_string()));
    for (const std::string& variant : placed.file->variants) {
      if (std::ranges::count(variants_, variant) == 0) variants_.push_back(variant);
    }
    for (const auto& [key, member] : kinds_of_choice) {
      const std::optional<std::string>& inherited = selection.inherited_choices.*member;
      if (inherited && placed.file->selection.choices.*member == inherited) taken_.*member = inherited;
    }

    FileReference reference{placed.file};
    for (const Member& member : materials ? materials->members() : Value::Members())
      reference.replacements.push_back({member.key, look_up(materials_, Entry(member), "material")});
    node.instance =
        materials ? importer_.with_materials(placed, reference.replacements, materials->location()) : placed.prototype;
    if (importer_.may_be_saved()) node.file.record = std::make_shared<FileReference>(std::move(reference));
  }

  Selection selection_;
  RenderSettings settings_;  ///< They are read ahead of the cameras, whose intrinsics are in pixels.
  Choices taken_;            ///< The selection's choices that some placed file offers.
  std::vector<std::string> variants_;
  std::map<std::string, SourceLocation> followed_;
  Importer& importer_;
  const Scene* base_ = nullptr;
  const NamedAssets* assets_ = nullptr;
  References references_{
      .image = [this](const Entry& name) { return find_image(name, assets_, importer_); },
      .material = [this](const Entry& name) { return look_up(materials_, name, "material"); },
      .required_image = [this](const Entry& name) { return find_image(name, assets_, importer_, true); },
      .voxels = [this](const Entry& file,
                       const std::string& name) { return find_voxels(file, name, assets_, importer_); }};
  OverrideSources override_sources_{
      references_, [this](const Entry& entry) { return read_shape(entry); },
      [this](const Entry& entry) { return read_node(entry); },
      [this](Object& object, Transform& transform) { return take_keyframes<Pose>(object, transform); }};
  ByName<NamedCamera> cameras_;
  ByName<MaterialId> materials_;
  std::vector<std::string> defined_materials_;
  ByName<SharedMesh> meshes_;
  ByName<Prototype> prototypes_;
  std::vector<std::string> open_prototypes_;  ///< The prototypes that are being read. Each instances the next.
};

}  // namespace

SharedVoxels find_voxels(const Entry& file, const std::string& name, const NamedAssets* assets, Importer& importer) {
  if (assets != nullptr && assets->grids.contains(file.as_string())) return assets->grids.at(file.as_string());
  return importer.voxels(file.location().resolve(file.as_string()), name);
}

SharedImage find_image(const Entry& name, const NamedAssets* assets, Importer& importer, bool is_required) {
  if (assets != nullptr && assets->images.contains(name.as_string())) return assets->images.at(name.as_string());
  if (is_required) return importer.required_image(name.as_string(), name.location());
  return importer.image(name.as_string(), name.location());
}

}  // namespace json

FileContents read_json(const SourceFile& file, const Selection& selection, Importer& importer) {
  return json::SceneReader(selection, importer).read(json::parse(file));
}

EditContents read_json_edit(const SourceFile& file, const Scene& scene, const NamedAssets& assets, Importer& importer) {
  json::SceneReader reader({}, importer);
  reader.begin_with(scene, assets);
  return {reader.read(json::parse(file)), reader.defined_materials()};
}

}  // namespace twinray::io
