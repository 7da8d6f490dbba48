#include "scene/io/importer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/image/image_file.h"
#include "base/lowercase.h"
#include "base/read_file.h"
#include "scene/io/formats.h"
#include "scene/io/model.h"
#include "scene/io/obj/materials.h"
#include "scene/io/parallel.h"
#include "scene/io/variation.h"
#include "scene/io/wording.h"
#include "scene/placement.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

/// A ball about the origin that holds the shapes and the cameras.
float radius_around(const Scene& scene, const Bounds& shapes) {
  float radius = shapes.is_empty() ? 0 : length(max(abs(shapes.lower), abs(shapes.upper)));
  radius = max(radius, length(scene.camera.position.value_or(Vec3(0))));
  for (const NamedCamera& view : scene.cameras) radius = max(radius, length(view.camera.position.value_or(Vec3(0))));
  return min(2 * radius, limits::coordinate);
}

bool reach_beyond(const Bounds& shapes, const FarPlane& plane) {
  const View view = view_of(plane.camera, 1);
  const DVec3 farthest = glm::mix(shapes.lower, shapes.upper, glm::greaterThan(view.forward, DVec3(0)));
  return !shapes.is_empty() && glm::dot(farthest - view.position, view.forward) > plane.distance;
}

}  // namespace

Importer::Level::Level(Importer& importer, const Place& place) : depth_(importer.depth_) {
  if (depth_ == limits::nesting) place.fail(nested_too_deeply());
  ++depth_;
}

FileContents Importer::read(const fs::path& path, const Selection& selection) {
  const Format& format = format_of(path);
  note_file(path);
  const bool chooses = selection.scene || selection.variant || selection.animation;
  if (chooses && !format.has_choices) {
    throw InputError(path.string() + ": only a glTF file has scenes, variants and animations to choose from");
  }
  if (!selection.defines.empty() && !format.has_parameters)
    warnings_.add(path.string(), "only a Mitsuba file has parameters to define");
  if (format.reader != nullptr) return read(SourceFile(path), format.reader, selection);

  model_files_.push_back({path, {.format = format.mesh_format}});
  model_nodes_.push_back(scene_.add_prototype({.name = path.stem().string()}));
  return {.root = {.children = {model_nodes_.back()}}, .is_bare_model = true};
}

FileContents Importer::read(const SourceFile& file, Reader reader, const Selection& selection) {
  open_files_.push_back({identity_of(file.path()), file.path().filename().string()});
  FileContents contents = reader(file, selection, *this);
  open_files_.pop_back();
  return contents;
}

LoadedScene Importer::finish(FileContents contents, const fs::path& path) && {
  read_noted_files();
  for (const Variation& variation : variations_) {
    blame(variation.where,
          [&] { scene_.set_node(variation.node, varied(scene_, variation.original, variation.replacements)); });
  }
  scene_.camera = contents.camera;
  scene_.cameras = std::move(contents.cameras);
  scene_.settings = contents.settings;
  scene_.environment = contents.environment;
  scene_.display = contents.display;
  blame(path.string(), [&] {
    if (contents.root != scene_.node(Scene::root)) scene_.set_node(Scene::root, std::move(contents.root));
    scene_.set_time(contents.time);
    const Placements placements = place(scene_);  // Checks the limits of the whole, while there is a file to name.
    const Bounds shapes =
        contents.has_endless_medium || !contents.far_planes.empty() ? bounds_of(placements) : Bounds();
    if (contents.has_endless_medium) scene_.environment.medium_radius = radius_around(scene_, shapes);
    if (std::ranges::any_of(contents.far_planes, [&](const FarPlane& plane) { return reach_beyond(shapes, plane); }))
      warnings_.add(path.string(), "what lies beyond a camera's far plane is seen too");
    scene_.check_settings();
  });
  return {std::move(scene_), warnings_.lines(), std::move(notes_), std::move(files_), !animated_files_.empty()};
}

void Importer::note(const std::string& text) {
  if (std::ranges::count(notes_, text) == 0) notes_.push_back(text);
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

std::vector<SharedMesh> Importer::read_meshes(std::span<const MeshFile> files) {
  for (const MeshFile& file : files) note_file(file.path);
  return read_mesh_files(files, warnings_);
}

SharedImage Importer::image(const std::string& name, const Place& place) {
  const std::optional<fs::path> path = place.find(name);
  if (!path) {
    warnings_.add(place, fmt::format("the image {} is missing", quote(name)));
    note_file(place.path_of(name));
    return nullptr;
  }
  // A file with a known extension that cannot be read is damaged. A scene is of more use without any other than
  // refused.
  if (const std::string extension = lowercase_extension(*path);
      std::ranges::count(readable_image_extensions(), extension) == 0 &&
      !is_known_image(place.blame([&] { return read_file(*path); }))) {
    warnings_.add(place, fmt::format("{} images are not read", extension.empty() ? quote(name) : extension));
    note_file(*path);
    return nullptr;
  }
  return place.blame([&] { return image_file(*path); });
}

SharedImage Importer::image_file(const fs::path& path) {
  note_file(path);
  SharedImage& image = images_[identity_of(path)];
  if (!image) image = undecoded_.add(path.filename().string(), read_file(path), path.string());
  return image;
}

SharedImage Importer::embedded_image(const std::string& name, std::string bytes, const SourceFile& container) {
  const std::string where = fmt::format("{}: image {}", container.path().string(), quote(name));
  if (is_known_image(bytes)) return undecoded_.add(name, std::move(bytes), where);
  warnings_.add(where, "images of a format that is not read are left out");
  return nullptr;
}

void Importer::note_file(const fs::path& path) {
  if (noted_files_.insert(identity_of(path)).second) files_.push_back(path);
}

NodeId Importer::include(const std::string& name, const Place& place, const Selection& selection) {
  const fs::path path = place.resolve(name);
  const Identity identity = identity_of(path);
  if (animated_files_.contains(identity)) note_animation();
  for (auto [known, end] = prototypes_.equal_range(identity); known != end; ++known) {
    if (known->second.first == selection) return known->second.second;
  }

  std::vector<std::string> cycle;
  for (const OpenFile& file : open_files_) {
    if (!cycle.empty() || file.identity == identity) cycle.push_back(file.name);
  }
  if (!cycle.empty()) place.fail("files include each other: " + describe_cycle(cycle));

  FileContents contents = read(path, selection);
  if (contents.environment != Environment()) warnings_.add(place, "the environment of an included file is ignored");
  if (contents.has_physical_lights)
    note(fmt::format("{} has lights in physical units, which may call for --exposure", quote(name)));
  Node& root = contents.root;
  const bool is_needless = root.children.size() == 1 && root == Node{.children = root.children};
  if (root.name.empty()) root.name = path.stem().string();
  const NodeId prototype = is_needless ? root.children.front() : add_node(std::move(root), place);
  prototypes_.emplace(identity, std::pair{selection, prototype});
  return prototype;
}

NodeId Importer::with_materials(NodeId prototype, std::vector<Replacement> replacements, const Place& place) {
  for (const Variation& known : variations_) {
    if (known.original == prototype && known.replacements == replacements) return known.node;
  }
  variations_.push_back({add_node({}), prototype, std::move(replacements), place.describe()});
  return variations_.back().node;
}

void Importer::read_noted_files() {
  std::vector<SharedMesh> meshes;
  std::vector<Model> models;
  const auto read_one_kind = [&](size_t kind, Warnings& warnings) {
    if (kind == 0) meshes = read_mesh_files(attached_files_, warnings);
    if (kind == 1) models = read_models(model_files_, warnings);
    if (kind == 2) undecoded_.decode(warnings);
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
  undecoded_.decode(warnings_);
  for (size_t index = first_material; index < scene_.materials().size(); ++index) {
    const auto id = static_cast<MaterialId>(index);
    scene_.set_material(id, with_relief_told_apart(scene_.material(id)));
  }
}

}  // namespace twinray::io
