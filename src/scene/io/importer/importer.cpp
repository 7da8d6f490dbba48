#include "scene/io/importer/importer.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "scene/io/common/conversions.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parallel.h"
#include "scene/io/common/paths.h"
#include "scene/io/formats/obj/materials.h"
#include "scene/io/formats/voxels/voxel_file.h"
#include "scene/io/importer/model.h"
#include "scene/io/importer/normalize.h"
#include "scene/io/meshops/doubled_faces.h"
#include "scene/query/limit_checks.h"
#include "scene/query/placement.h"
#include "scene/query/refinement.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

/// Thrown to make import_with() start again.
struct FoundDamagedImages : std::exception {
  explicit FoundDamagedImages(DamagedImages found) : images(std::move(found)) {}

  DamagedImages images;
};

}  // namespace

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
    : formats_(options.formats),
      scene_(options.base != nullptr ? *options.base : Scene()),
      shared_access_(options.outer != nullptr ? options.outer->shared_access_
                                              : std::make_shared<FileAccess>(
                                                    options.scene_file, options.root,
                                                    std::bind_front(&FormatTable::has_readable_extension, formats_))),
      access_(*shared_access_),
      uses_shared_cache_(options.uses_shared_cache),
      cache_(options.outer != nullptr ? options.outer->cache_
                                      : (uses_shared_cache_ ? FileCache::shared() : own_cache_)),
      images_(access_, cache_, warnings_, options.damaged_images),
      may_be_saved_(options.may_be_saved) {}

Importer::NestingGuard::NestingGuard(Importer& importer, const SourceLocation& location) : depth_(importer.depth_) {
  if (depth_ == limits::nesting) location.fail(nested_too_deeply());
  ++depth_;
}

FileContents Importer::open(const fs::path& path, const Selection& selection) {
  FileContents contents = read(path, selection, Use::opened);
  if (contents.is_model) {
    deferred_steps_.emplace_back([this, parts = contents.root.children] {
      for (const NodeId id : parts) {
        Node part = scene_.node(id);
        part.is_model_part = true;
        scene_.set_node(id, std::move(part));
      }
    });
  }
  if (contents.is_model && may_be_saved_) model_ = make_loaded_file(path, selection, contents);
  return contents;
}

FileContents Importer::read(const fs::path& path, const Selection& selection, Use use) {
  const bool is_copied =
      formats_.format_of(path).is_model && (use == Use::changed || (use == Use::placed && uses_shared_cache_));
  const FirstIds first = FirstIds::after(scene_);
  FileContents contents = is_copied ? copy_model(path, selection) : read_unchanged(path, selection);
  if (selection.up == UpAxis::z) {
    const NodeId inner = add_node(std::exchange(contents.root, {}));
    contents.root.children = {add_node({.transform = upright_from_z, .children = {inner}})};
  }
  if (selection.normalization == Normalization()) return contents;

  flush_deferred_work();
  with_error_context(path.string(), [&] { normalize(scene_, contents, first, selection.normalization); });
  return contents;
}

FileContents Importer::read_unchanged(const fs::path& path, const Selection& selection) {
  const Format& format = formats_.format_of(path);
  add_dependency(path);
  if (selection.choices != Choices() && !format.has_choices) {
    throw InputError(path.string() + ": this format has no scenes, variants and animations to choose from");
  }
  if (!selection.defines.empty() && !format.has_parameters)
    warnings_.add(path.string(), "only a Mitsuba file has parameters to define");

  FileContents contents;
  if (format.reader != nullptr) {
    contents = read(SourceFile(path, access_), format.reader, selection);
  } else {
    model_files_.push_back({path, {.format = format.mesh_format, .takes_points_and_lines = true}});
    model_nodes_.push_back(scene_.add_prototype({.name = path.stem().string()}));
    contents.root.children = {model_nodes_.back()};
  }
  contents.is_model = format.is_model;
  if (format.is_model) {
    deferred_steps_.emplace_back([this, roots = contents.root.children] {
      if (separate_doubled_faces(scene_, roots)) warnings_.corrected(correction::doubled_faces);
    });
  }
  return contents;
}

std::shared_ptr<LoadedFile> Importer::make_loaded_file(const fs::path& path, const Selection& selection,
                                                       FileContents& contents) {
  const auto file = std::make_shared<LoadedFile>();
  file->path = absolute_path_of(path);
  file->selection = selection;
  file->selection.choices = contents.choices;
  if (formats_.format_of(path).is_model) file->selection.defines.clear();
  file->is_animated = animated_files_.contains(identity_of(path));
  file->variants = contents.variants;
  file->pack = std::move(contents.pack);
  if (uses_shared_cache_) file->cached = contents.cached;
  for (const NamedCamera& view : contents.is_model ? contents.cameras : std::vector<NamedCamera>()) {
    if (view.camera.follows.empty()) continue;
    file->animated_cameras.insert(view.name);
    animated_cameras_.emplace(view.name, view.camera.motion);
  }
  return file;
}

FileContents Importer::read(const SourceFile& file, FormatReader reader, const Selection& selection) {
  open_files_.push_back({identity_of(file.path()), file.path().filename().string()});
  FileContents contents = reader(file, selection, *this);
  open_files_.pop_back();
  return contents;
}

LoadedScene Importer::finish(FileContents contents, const fs::path& path, const FinalStep& stage) {
  flush_deferred_work();
  scene_.camera = contents.camera;
  scene_.cameras = std::move(contents.cameras);
  const auto first_equal = std::ranges::find(scene_.cameras, scene_.camera, &NamedCamera::camera);
  scene_.camera_name = contents.camera_name;
  if (!contents.camera_name && first_equal != scene_.cameras.end()) scene_.camera_name = first_equal->name;
  scene_.settings = contents.settings;
  scene_.environment = contents.environment;
  scene_.background = contents.background;
  scene_.display = contents.display;
  scene_.output = contents.output;
  Placements placements;
  with_error_context(path.string(), [&] {
    if (contents.root != scene_.node(Scene::root)) scene_.set_node(Scene::root, std::move(contents.root));
    if (model_) record_origins(scene_, Scene::root, false, {}, *model_);
    if (model_) scene_.model = model_;
    scene_.set_time(contents.time);
    check_counts(scene_);
    placements = place(scene_);  // This checks the limits of the whole scene while an error can still name the file.
    check_refinements(scene_, placements.shapes);
    scene_.check_settings();
  });
  LoadedScene loaded{.scene = std::move(scene_),
                     .warnings = warnings_.lines(),
                     .notes = std::move(notes_),
                     .files = std::move(dependencies_),
                     .fit = contents.fit,
                     .variants = contents.variants,
                     .corrections = warnings_.corrections(),
                     .is_animated = !animated_files_.empty()};
  for (const fs::path& file : loaded.files) {
    if (access_.was_read(file)) loaded.read_files.push_back(file);
    if (!uses_shared_cache_) loaded.digests.push_back(access_.digest_of(file));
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

MaterialId Importer::add_material(Material material, const SourceLocation& location) {
  return location.with_error_context([&] { return scene_.add_material(std::move(material)); });
}

void Importer::set_material(MaterialId id, Material material, const SourceLocation& location) {
  location.with_error_context([&] { scene_.set_material(id, std::move(material)); });
}

NodeId Importer::add_node(Node node, const SourceLocation& location) {
  return location.with_error_context([&] { return scene_.add_prototype(std::move(node)); });
}

void Importer::attach_mesh(NodeId node, const fs::path& path, const MeshOptions& options) {
  add_dependency(path);
  const auto [entry, is_new] = attached_file_indices_.try_emplace({identity_of(path), options}, attached_files_.size());
  if (is_new) attached_files_.push_back({path, options});
  attachments_.emplace_back(node, entry->second);
}

std::vector<SharedMesh> Importer::read_meshes(std::span<MeshFile> files) {
  for (const MeshFile& file : files) add_dependency(file.path);
  claim_declared_triangles(files, {access_, triangles_});
  return read_mesh_files(files, {access_, triangles_}, warnings_);
}

SharedImage Importer::image(const std::string& name, const SourceLocation& location) {
  return images_.named(name, location, [this](const fs::path& path) { add_dependency(path); });
}

SharedImage Importer::user_image(const fs::path& path) {
  access_.allow(path);
  add_dependency(path);
  return images_.required(path);
}

SharedImage Importer::required_image(const std::string& name, const SourceLocation& location) {
  const fs::path path = location.resolve(name);
  add_dependency(path);
  return images_.required(path);
}

SharedImage Importer::embedded_image(const std::string& name, std::string bytes, const SourceFile& container) {
  return images_.embedded(name, std::move(bytes), container);
}

SharedVoxels Importer::voxels(const fs::path& path, const std::string& name) {
  SharedVoxels& grid = grids_[{identity_of(path), name}];
  if (grid) return grid;
  add_dependency(path);
  std::string bytes = access_.read(path);
  return with_error_context(path.string(), [&] {
    grid = std::make_shared<const VoxelGrid>(decode_voxels(std::move(bytes), {absolute_path_of(path), name}));
    grid_bytes_ += grid->bytes();
    if (grid_bytes_ > limits::grid_bytes)
      throw InputError(fmt::format("the scene's grids are over the limit of {} GiB", limits::grid_bytes >> 30));
    return grid;
  });
}

void Importer::add_dependency(const fs::path& path) {
  if (dependency_identities_.insert(identity_of(path)).second) dependencies_.push_back(path);
}

void Importer::flush_deferred_work() {
  read_deferred_files();
  for (const std::function<void()>& step : std::exchange(deferred_steps_, {})) step();
}

void Importer::read_deferred_files() {
  const MeshReadContext context{access_, triangles_};
  claim_declared_triangles(attached_files_, context);
  claim_declared_triangles(model_files_, context);
  std::vector<SharedMesh> meshes;
  std::vector<Model> models;
  const auto read_one_kind = [&](size_t kind, Warnings& warnings) {
    if (kind == 0) meshes = read_mesh_files(attached_files_, context, warnings);
    if (kind == 1) models = read_models(model_files_, context, warnings);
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
    for (const fs::path& path : models[index].library.paths()) add_dependency(path);
    const NodeId id = model_nodes_[index];
    scene_.set_node(id, add_parts(models[index], scene_.node(id), *this));
  }
  images_.decode(warnings_);
  if (!images_.newly_damaged().empty()) throw FoundDamagedImages(images_.newly_damaged());
  for (size_t index = first_material; index < scene_.materials().size(); ++index) {
    const auto id = static_cast<MaterialId>(index);
    scene_.set_material(id, adjusted_for_images(scene_.material(id), warnings_));
  }
  attached_files_.clear();
  attachments_.clear();
  attached_file_indices_.clear();
  model_files_.clear();
  model_nodes_.clear();
}

}  // namespace twinray::io
