#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "scene/io/importer/file_contents.h"
#include "scene/io/importer/format_table.h"
#include "scene/io/importer/image_library.h"
#include "scene/io/importer/loaded_scene.h"
#include "scene/io/importer/mesh_file.h"
#include "scene/io/importer/model_copy.h"
#include "scene/io/importer/origins.h"
#include "scene/query/placement.h"

namespace twinray::io {

class Importer;

struct ImportOptions {
  FormatTable formats;
  std::filesystem::path scene_file;  ///< It is empty for an edit.
  std::optional<std::filesystem::path> root;
  bool may_be_saved = true;
  const Scene* base = nullptr;  ///< For an edit, the scene to start from. Its ids stay valid.
  DamagedImages damaged_images;
  /// Whether to take models and images from the process's cache, and to leave them there. An edit does.
  bool uses_shared_cache = false;
  Importer* outer = nullptr;  ///< If this reads a model for another importer, it uses that one's permissions and cache.
};

/// The changes that a scene makes to a file that it places, such as the "overrides" of scene.json.
struct FileEdits {
  std::string key;  ///< It is equal for equal changes, so that they share one reading of the file.
  std::function<void(Scene&, LoadedFile&, const FileIds&)> apply;
};

/// Builds one scene out of a file and all the files that it names. The reader of a format adds nodes to it, children
/// first. Mesh files and images are only recorded at that point; reading them is deferred to the end, and runs in
/// parallel.
class Importer {
 public:
  explicit Importer(const ImportOptions& options);

  /// Counts one level of a reader's recursion while it lives, so that no file can overflow the stack.
  class NestingGuard {
   public:
    NestingGuard(Importer& importer, const SourceLocation& location);
    NestingGuard(const NestingGuard&) = delete;
    NestingGuard& operator=(const NestingGuard&) = delete;
    ~NestingGuard() { --depth_; }

   private:
    uint32_t& depth_;
  };

  /// Reads the scene's own file, in the format that its extension names.
  FileContents open(const std::filesystem::path& path, const Selection& selection);
  /// Reads a file that is already in memory, with the given reader.
  FileContents read(const SourceFile& file, FormatReader reader, const Selection& selection);

  /// A last step that may change the whole scene, given what its file held and where its shapes are in the world.
  using FinalStep = std::function<void(LoadedScene&, const FileContents&, Placements)>;

  /// Does all the deferred reading, checks the scene and hands it over. `path` names the scene in errors.
  LoadedScene finish(FileContents contents, const std::filesystem::path& path, const FinalStep& stage = {});

  FileAccess& access() { return access_; }
  TriangleBudget& triangles() { return triangles_; }
  bool may_be_saved() const { return may_be_saved_; }

  Warnings& warnings() { return warnings_; }
  /// Adds a line to LoadedScene::notes, unless it is there already.
  void note(const std::string& text);

  /// Records that the file being read is animated, and so are the files that include it.
  void note_animation();

  /// Warns that the time which a file was given is ignored, if nothing in or below that file is animated. The file must
  /// have been read.
  void expect_animation(const std::filesystem::path& path);

  // These three check what they are given, and fail at the location if it is invalid.
  MaterialId add_material(Material material, const SourceLocation& location);
  void set_material(MaterialId id, Material material, const SourceLocation& location);
  NodeId add_node(Node node, const SourceLocation& location);

  // These two take what is valid whatever the file said, and so need no location.
  MaterialId add_material(Material material) { return scene_.add_material(std::move(material)); }
  NodeId add_node(Node node) { return scene_.add_prototype(std::move(node)); }

  const Material& material(MaterialId id) const { return scene_.material(id); }

  /// Makes a mesh file the node's shape. Reading is deferred, and happens once for each set of options.
  void attach_mesh(NodeId node, const std::filesystem::path& path, const MeshOptions& options);

  /// Reads mesh files now, in parallel. Each gives a mesh of its own, even if another has the same path.
  std::vector<SharedMesh> read_meshes(std::span<MeshFile> files);

  // None of the images from the next four functions has its texels until the scene is finished.

  /// Returns the image that a file names, or null, with a warning, if it cannot be read.
  SharedImage image(const std::string& name, const SourceLocation& location);
  /// Returns an image that the user has named, wherever it is. It must be readable.
  SharedImage user_image(const std::filesystem::path& path);
  /// Returns an image that a file names, and without which the render would be wrong. It must be readable.
  SharedImage required_image(const std::string& name, const SourceLocation& location);
  /// Returns an image whose bytes are part of `container`, or null, with a warning, if it cannot be read.
  SharedImage embedded_image(const std::string& name, std::string bytes, const SourceFile& container);

  /// Returns a grid of the file, which must be readable. An empty name stands for the file's main grid.
  SharedVoxels voxels(const std::filesystem::path& path, const std::string& name = {});

  /// Lists a file among those that the scene depends on, so that no output is written over it.
  void add_dependency(const std::filesystem::path& path);

  /// A file that a scene.json places, that is, instances with the key "file".
  struct PlacedFile {
    NodeId prototype;  ///< This node holds the file's nodes.
    std::shared_ptr<const LoadedFile> file;
  };

  /// Reads the file that is named at `location`. Each is read once for each selection and set of edits.
  PlacedFile include(const std::string& name, const SourceLocation& location, const Selection& selection,
                     const FileEdits& edits = {});

  /// Returns a prototype that is like the file's except for some materials, and shares its meshes.
  NodeId with_materials(const PlacedFile& placed, std::vector<Replacement> replacements,
                        const SourceLocation& location);

  /// Returns the animations of the placed files' cameras, by name. An animation is null if its file is at rest.
  const std::map<std::string, SharedAnimation<Camera>>& animated_cameras() const { return animated_cameras_; }

 private:
  /// A path that is the same for every spelling of a file's path. See identity_of().
  using Identity = std::filesystem::path;

  struct OpenFile {
    Identity identity;
    std::string name;
  };

  /// How a file gets into the scene: as the scene itself, placed as it is, or placed and then changed in place.
  enum class Use : uint8_t { opened, placed, changed };

  FileContents read(const std::filesystem::path& path, const Selection& selection, Use use);
  FileContents read_unchanged(const std::filesystem::path& path, const Selection& selection);
  FileContents copy_model(const std::filesystem::path& path, const Selection& selection);
  std::shared_ptr<const ModelCopy> read_for_copying(const std::filesystem::path& path, const Selection& selection);
  std::shared_ptr<LoadedFile> make_loaded_file(const std::filesystem::path& path, const Selection& selection,
                                               FileContents& contents);
  PlacedFile read_placed(const std::filesystem::path& path, const SourceLocation& location, const Selection& selection,
                         const FileEdits& edits);

  /// Reads the mesh files and images that have been recorded so far, and then runs the steps that waited for them.
  void flush_deferred_work();
  void read_deferred_files();

  FormatTable formats_;
  Scene scene_;
  std::shared_ptr<FileAccess> shared_access_;
  FileAccess& access_;
  bool uses_shared_cache_;
  FileCache own_cache_;
  FileCache& cache_;
  Warnings warnings_;
  ImageLibrary images_;
  TriangleBudget triangles_;
  bool may_be_saved_;
  std::vector<std::string> notes_;
  std::set<std::string> noted_texts_;
  uint32_t depth_ = 0;
  bool is_within_changed_file_ = false;
  uint32_t nested_rereadings_ = 0;

  std::vector<std::filesystem::path> dependencies_;
  std::set<Identity> dependency_identities_;
  std::set<Identity> animated_files_;
  std::vector<OpenFile> open_files_;  ///< The files that are being read. Each includes the next.
  std::map<std::tuple<Identity, Selection, std::string>, PlacedFile> placed_;  ///< The string is FileEdits::key.
  std::map<std::pair<NodeId, std::vector<Replacement>>, NodeId> replaced_prototypes_;
  std::map<std::string, SharedAnimation<Camera>> animated_cameras_;
  std::shared_ptr<LoadedFile> model_;
  std::map<std::pair<Identity, std::string>, SharedVoxels> grids_;
  uint64_t grid_bytes_ = 0;
  std::set<std::shared_ptr<const ModelCopy>> copied_models_;

  // This is the work that flush_deferred_work() has yet to do.
  std::vector<MeshFile> attached_files_;
  std::vector<std::pair<NodeId, size_t>> attachments_;  ///< Each is a node and an index into `attached_files_`.
  std::map<std::pair<Identity, MeshOptions>, size_t> attached_file_indices_;
  std::vector<MeshFile> model_files_;
  std::vector<NodeId> model_nodes_;
  std::vector<std::function<void()>> deferred_steps_;
};

/// Calls `load` with a new importer. A damaged image is found only after materials have been made with it, so in that
/// case loading starts again, with such images treated like missing ones.
LoadedScene import_with(ImportOptions options, const std::function<LoadedScene(Importer&)>& load);

}  // namespace twinray::io
