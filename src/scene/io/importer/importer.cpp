#include "scene/io/importer/importer.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/conversions.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parallel.h"
#include "scene/io/formats.h"
#include "scene/io/formats/obj/materials.h"
#include "scene/io/importer/model.h"
#include "scene/io/importer/variation.h"
#include "scene/io/meshops/doubled_faces.h"
#include "scene/query/limit_checks.h"
#include "scene/query/placement.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

struct FoundDamagedImages : std::exception {
  explicit FoundDamagedImages(DamagedImages found) : images(std::move(found)) {}

  DamagedImages images;
};

}  // namespace

void FileContents::render_with_first_camera() {
  if (cameras.empty()) return;
  follow_image_size({}, cameras.front().camera, settings);
  const auto has_that_size = [&](const NamedCamera& view) {
    return view.camera.image_width == settings.width && view.camera.image_height == settings.height;
  };
  if (std::ranges::all_of(cameras, has_that_size)) {
    for (NamedCamera& view : cameras) view.camera.image_width = view.camera.image_height = 0;
  }
  camera = cameras.front().camera;
}

LoadedScene import_with(ImportOptions options, const std::function<LoadedScene(Importer&)>& load) {
  for (;;) {
    try {
      Importer importer(options);
      return load(importer);
    } catch (const FoundDamagedImages& found) {
      options.damaged_images.insert(found.images.begin(), found.images.end());
    }
  }
}

Importer::Importer(const ImportOptions& options)
    : scene_(options.base != nullptr ? *options.base : Scene()),
      access_(options.scene_file, options.root),
      images_(access_, warnings_, options.damaged_images),
      may_be_saved_(options.may_be_saved) {}

Importer::Level::Level(Importer& importer, const Place& place) : depth_(importer.depth_) {
  if (depth_ == limits::nesting) place.fail(nested_too_deeply());
  ++depth_;
}

FileContents Importer::open(const fs::path& path, const Selection& selection) {
  FileContents contents = read(path, selection);
  if (contents.is_bare_model && may_be_saved_) model_ = describe(path, selection, contents);
  return contents;
}

FileContents Importer::read(const fs::path& path, const Selection& selection) {
  const Format& format = format_of(path);
  note_file(path);
  if (selection.choices != Choices() && !format.has_choices) {
    throw InputError(path.string() + ": only a glTF file has scenes, variants and animations to choose from");
  }
  if (!selection.defines.empty() && !format.has_parameters)
    warnings_.add(path.string(), "only a Mitsuba file has parameters to define");

  FileContents contents;
  if (format.reader != nullptr) {
    contents = read(SourceFile(path, access_), format.reader, selection);
  } else {
    model_files_.push_back({path, {.format = format.mesh_format}});
    model_nodes_.push_back(scene_.add_prototype({.name = path.stem().string()}));
    contents.root.children = {model_nodes_.back()};
  }
  contents.is_bare_model = format.is_model;
  if (format.is_model) {
    waiting_steps_.emplace_back([this, tops = contents.root.children] {
      if (separate_doubled_faces(scene_, tops)) warnings_.corrected(correction::doubled_faces);
    });
  }
  if (selection.up == UpAxis::z) {
    const NodeId inner = add_node(std::exchange(contents.root, {}));
    contents.root.children = {add_node({.transform = upright_from_z, .children = {inner}})};
  }
  return contents;
}

std::shared_ptr<LoadedFile> Importer::describe(const fs::path& path, const Selection& selection,
                                               FileContents& contents) {
  const auto file = std::make_shared<LoadedFile>();
  file->path = absolute_path_of(path);
  file->selection = selection;
  file->selection.choices = contents.choices;
  if (format_of(path).is_model) file->selection.defines.clear();
  file->is_animated = animated_files_.contains(identity_of(path));
  file->has_variants = contents.has_variants;
  file->pack = std::move(contents.pack);
  for (const NamedCamera& view : contents.is_bare_model ? contents.cameras : std::vector<NamedCamera>()) {
    if (view.camera.follows.empty()) continue;
    file->animated_cameras.insert(view.name);
    animated_cameras_.emplace(view.name, view.camera.motion);
  }
  return file;
}

FileContents Importer::read(const SourceFile& file, Reader reader, const Selection& selection) {
  open_files_.push_back({identity_of(file.path()), file.path().filename().string()});
  FileContents contents = reader(file, selection, *this);
  open_files_.pop_back();
  return contents;
}

LoadedScene Importer::finish(FileContents contents, const fs::path& path, const Staging& stage) {
  catch_up();
  scene_.camera = contents.camera;
  scene_.cameras = std::move(contents.cameras);
  const auto first_equal = std::ranges::find(scene_.cameras, scene_.camera, &NamedCamera::camera);
  scene_.camera_name = contents.camera_name;
  if (!contents.camera_name && first_equal != scene_.cameras.end()) scene_.camera_name = first_equal->name;
  scene_.settings = contents.settings;
  scene_.environment = contents.environment;
  scene_.display = contents.display;
  Placements placements;
  blame(path.string(), [&] {
    if (contents.root != scene_.node(Scene::root)) scene_.set_node(Scene::root, std::move(contents.root));
    if (model_) record_origins(scene_, Scene::root, false, {}, *model_);
    if (model_) scene_.model = model_;
    scene_.set_time(contents.time);
    check_counts(scene_);
    placements = place(scene_);  // Checks the limits of the whole, while there is a file to name.
    scene_.check_settings();
  });
  LoadedScene loaded{.scene = std::move(scene_),
                     .warnings = warnings_.lines(),
                     .notes = std::move(notes_),
                     .files = std::move(files_),
                     .corrections = warnings_.corrections(),
                     .is_animated = !animated_files_.empty()};
  for (const fs::path& file : loaded.files) {
    if (access_.was_read(file)) loaded.read_files.push_back(file);
    loaded.digests.push_back(access_.digest_of(file));
  }
  if (stage) stage(loaded, contents, std::move(placements));
  return loaded;
}

void Importer::note(const std::string& text) {
  if (noted_texts_.insert(text).second) notes_.push_back(printable(text));
}

void Importer::note_animation() {
  for (const OpenFile& file : open_files_) animated_files_.insert(file.identity);
}

void Importer::expect_animation(const fs::path& path) {
  if (!animated_files_.contains(identity_of(path)))
    warnings_.add(path.string(), "the time is ignored, as nothing is animated");
}

MaterialId Importer::add_material(Material material, const Place& place) {
  return place.blame([&] { return scene_.add_material(std::move(material)); });
}

void Importer::set_material(MaterialId id, Material material, const Place& place) {
  place.blame([&] { scene_.set_material(id, std::move(material)); });
}

NodeId Importer::add_node(Node node, const Place& place) {
  return place.blame([&] { return scene_.add_prototype(std::move(node)); });
}

void Importer::attach_mesh(NodeId node, const fs::path& path, const MeshOptions& options) {
  note_file(path);
  const auto [entry, is_new] = attached_file_indices_.try_emplace({identity_of(path), options}, attached_files_.size());
  if (is_new) attached_files_.push_back({path, options});
  attachments_.emplace_back(node, entry->second);
}

std::vector<SharedMesh> Importer::read_meshes(std::span<MeshFile> files) {
  for (const MeshFile& file : files) note_file(file.path);
  claim_declared_triangles(files, {access_, triangles_});
  return read_mesh_files(files, {access_, triangles_}, warnings_);
}

SharedImage Importer::image(const std::string& name, const Place& place) {
  return images_.named(name, place, [this](const fs::path& path) { note_file(path); });
}

SharedImage Importer::users_image(const fs::path& path) {
  access_.allow(path);
  note_file(path);
  return images_.required(path);
}

SharedImage Importer::embedded_image(const std::string& name, std::string bytes, const SourceFile& container) {
  return images_.embedded(name, std::move(bytes), container);
}

void Importer::note_file(const fs::path& path) {
  if (noted_files_.insert(identity_of(path)).second) files_.push_back(path);
}

Importer::Placed Importer::include(const std::string& name, const Place& place, const Selection& selection,
                                   const FileEdits& edits) {
  const fs::path path = place.resolve(name);
  const Identity identity = identity_of(path);
  if (animated_files_.contains(identity)) note_animation();
  const std::tuple key(identity, selection, edits.key);
  if (const auto known = placed_.find(key); known != placed_.end()) return known->second;

  std::vector<std::string> cycle;
  for (const OpenFile& file : open_files_) {
    if (!cycle.empty() || file.identity == identity) cycle.push_back(file.name);
  }
  if (!cycle.empty()) place.fail("files include each other: " + describe_cycle(cycle));

  if (!edits.apply) return placed_[key] = read_placed(path, place, selection, edits);
  // The edits are made in place, so nothing that it places in turn may be shared with the rest of the scene.
  catch_up();
  auto others = std::exchange(placed_, {});
  const Placed placed = read_placed(path, place, selection, edits);
  placed_ = std::move(others);
  return placed_[key] = placed;
}

Importer::Placed Importer::read_placed(const fs::path& path, const Place& place, const Selection& selection,
                                       const FileEdits& edits) {
  const size_t first_material = scene_.materials().size();
  FileContents contents = read(path, selection);
  if (contents.environment != Environment()) warnings_.add(place, "the environment of an included file is ignored");
  if (contents.has_physical_lights)
    note(
        fmt::format("{} has lights in physical units, which may call for --exposure", quote(path.filename().string())));
  const std::shared_ptr<LoadedFile> file = describe(path, selection, contents);

  Node& root = contents.root;
  const bool is_needless = !edits.apply && root.children.size() == 1 && root == Node{.children = root.children};
  if (root.name.empty()) root.name = path.stem().string();
  const NodeId prototype = is_needless ? root.children.front() : add_node(std::move(root), place);
  std::vector<MaterialId> materials;
  for (size_t id = first_material; id < scene_.materials().size(); ++id)
    materials.push_back(static_cast<MaterialId>(id));

  if (edits.apply) {
    catch_up();
    edits.apply(scene_, *file, record_origins(scene_, prototype, false, materials, *file));
  } else if (may_be_saved_) {
    waiting_steps_.emplace_back(
        [=, this] { blame(path.string(), [&] { record_origins(scene_, prototype, is_needless, materials, *file); }); });
  }
  return {prototype, file};
}

NodeId Importer::with_materials(const Placed& placed, std::vector<Replacement> replacements, const Place& place) {
  const auto [entry, is_new] = variations_.try_emplace({placed.prototype, std::move(replacements)});
  if (!is_new) return entry->second;
  // Under another variant, the file has other materials.
  waiting_steps_.emplace_back([this, entry, where = place.describe(),
                               is_variant = placed.file->selection.choices.variant.has_value()] {
    blame(where,
          [&] { scene_.set_node(entry->second, varied(scene_, entry->first.first, entry->first.second, is_variant)); });
  });
  return entry->second = add_node({});
}

void Importer::catch_up() {
  read_noted_files();
  for (const std::function<void()>& step : std::exchange(waiting_steps_, {})) step();
}

void Importer::read_noted_files() {
  const MeshReading reading{access_, triangles_};
  claim_declared_triangles(attached_files_, reading);
  claim_declared_triangles(model_files_, reading);
  std::vector<SharedMesh> meshes;
  std::vector<Model> models;
  const auto read_one_kind = [&](size_t kind, Warnings& warnings) {
    if (kind == 0) meshes = read_mesh_files(attached_files_, reading, warnings);
    if (kind == 1) models = read_models(model_files_, reading, warnings);
    if (kind == 2) images_.decode(warnings);
  };
  read_in_parallel(3, warnings_, read_one_kind);

  for (const auto& [id, file] : attachments_) {
    Node node = scene_.node(id);
    node.shape = meshes[file];
    scene_.set_node(id, std::move(node));
  }

  const size_t first_material = scene_.materials().size();
  for (size_t index = 0; index < models.size(); ++index) {
    for (const fs::path& path : models[index].library.paths()) note_file(path);
    const NodeId id = model_nodes_[index];
    scene_.set_node(id, add_parts(models[index], scene_.node(id), *this));
  }
  images_.decode(warnings_);
  if (!images_.newly_damaged().empty()) throw FoundDamagedImages(images_.newly_damaged());
  for (size_t index = first_material; index < scene_.materials().size(); ++index) {
    const auto id = static_cast<MaterialId>(index);
    scene_.set_material(id, fitted_to_its_images(scene_.material(id), warnings_));
  }
  attached_files_.clear();
  attachments_.clear();
  attached_file_indices_.clear();
  model_files_.clear();
  model_nodes_.clear();
}

}  // namespace twinray::io
