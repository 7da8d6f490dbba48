#include "scene/io/importer.h"

#include <fmt/format.h>

#include "scene/io/formats.h"
#include "scene/io/wording.h"
#include "scene/placement.h"

namespace twinray::io {
namespace {

std::filesystem::path identity_of(const std::filesystem::path& path) {
  std::error_code error;  // Reading the file reports it.
  std::filesystem::path identity = canonical(path, error);
  return error ? path : identity;
}

}  // namespace

Importer::Level::Level(Importer& importer, const Place& place) : depth_(importer.depth_) {
  if (depth_ == limits::nesting) place.fail(nested_too_deeply());
  ++depth_;
}

LoadedScene Importer::load(const std::filesystem::path& path) && {
  FileContents contents = read(path);
  if (mesh_format_of(path)) contents.environment.color = Rgb(1);  // A bare mesh has no light to be seen by.
  return finish(path, std::move(contents));
}

LoadedScene Importer::load(const SourceFile& file, Reader reader) && { return finish(file.path(), read(file, reader)); }

MaterialId Importer::add_material(Material material, const Place& place) {
  return place.blame([&] { return scene_.add_material(std::move(material)); });
}

NodeId Importer::add_node(Node node, const Place& place) {
  return place.blame([&] { return scene_.add_prototype(std::move(node)); });
}

void Importer::attach_mesh(NodeId node, const std::filesystem::path& path, const MeshOptions& options) {
  const auto [entry, is_new] = attached_file_indices_.try_emplace({note_file(path), options}, attached_files_.size());
  if (is_new) attached_files_.push_back({path, options});
  attachments_.emplace_back(node, entry->second);
}

std::vector<SharedMesh> Importer::read_meshes(std::span<const MeshFile> files) {
  for (const MeshFile& file : files) note_file(file.path);
  return read_mesh_files(files, warnings_);
}

NodeId Importer::include(const std::string& name, const Place& place) {
  const std::filesystem::path path = place.resolve(name);
  const Identity identity = identity_of(path);
  if (const auto known = prototypes_.find(identity); known != prototypes_.end()) return known->second;

  std::vector<std::string> cycle;
  for (const OpenFile& file : open_files_) {
    if (!cycle.empty() || file.identity == identity) cycle.push_back(file.name);
  }
  if (!cycle.empty()) place.fail("files include each other: " + describe_cycle(cycle));

  FileContents contents = read(path);
  if (!is_zero(contents.environment.color)) warnings_.add(place, "the environment of an included file is ignored");
  Node& root = contents.root;
  const bool is_needless = root.children.size() == 1 && root == Node{.children = root.children};
  if (root.name.empty()) root.name = path.stem().string();
  const NodeId prototype = is_needless ? root.children.front() : add_node(std::move(root), place);
  prototypes_.emplace(identity, prototype);
  return prototype;
}

Importer::Identity Importer::note_file(const std::filesystem::path& path) {
  Identity identity = identity_of(path);
  if (noted_files_.insert(identity).second) files_.push_back(path);
  return identity;
}

FileContents Importer::read(const std::filesystem::path& path) {
  if (const auto format = mesh_format_of(path)) {
    const NodeId node = scene_.add_prototype({.name = path.stem().string()});
    attach_mesh(node, path, {.format = *format});
    return {.root = {.children = {node}}};
  }
  const SourceFile file(path);
  note_file(path);
  return read(file, reader_for(file));
}

FileContents Importer::read(const SourceFile& file, Reader reader) {
  open_files_.push_back({identity_of(file.path()), file.path().filename().string()});
  FileContents contents = reader(file, *this);
  open_files_.pop_back();
  return contents;
}

void Importer::read_attached_meshes() {
  const std::vector<SharedMesh> meshes = read_mesh_files(attached_files_, warnings_);
  for (const auto& [id, file] : attachments_) {
    Node node = scene_.node(id);
    node.shape = meshes[file];
    scene_.set_node(id, std::move(node));
  }
}

LoadedScene Importer::finish(const std::filesystem::path& path, FileContents contents) {
  read_attached_meshes();
  scene_.camera = contents.camera;
  scene_.cameras = std::move(contents.cameras);
  scene_.settings = contents.settings;
  scene_.environment = contents.environment;
  scene_.display = contents.display;
  try {
    scene_.set_node(Scene::root, std::move(contents.root));
    place(scene_);  // Checks the limits of the graph as a whole, while there is a file to name.
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
  return {std::move(scene_), warnings_.lines(), std::move(files_)};
}

}  // namespace twinray::io
