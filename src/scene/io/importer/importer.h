#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "scene/io/importer/image_library.h"
#include "scene/io/importer/mesh_file.h"
#include "scene/io/importer/origins.h"
#include "scene/io/load.h"
#include "scene/query/placement.h"

namespace twinray::io {

/// What a reader finds in one file. If another file includes it, only the nodes count.
struct FileContents {
  Node root;  ///< Its children are the nodes at the top level.
  Camera camera;
  std::vector<NamedCamera> cameras;
  std::optional<std::string> camera_name;     ///< If absent, that of the first of them that equals `camera`.
  std::vector<DVec3> exact_camera_positions;  ///< Of `cameras`, if the format gives more precision than floats hold.
  RenderSettings settings;
  Environment environment;
  Display display;
  float time = 0;

  bool is_native = false;            ///< It is a scene.json.
  bool is_bare_model = false;        ///< Its format has no environment, and it may well have no light.
  bool has_physical_lights = false;  ///< They are in lux or the like, and nothing says what exposure suits them.
  bool has_endless_medium = false;   ///< The environment's medium should reach the cameras, wherever they are.
  bool has_only_points_and_lines = false;

  Choices choices;  ///< Those of the selection that took effect.
  bool has_variants = false;
  decltype(LoadedFile::pack) pack;

  /// Makes the first of `cameras` the one that renders, at its size. The cameras keep sizes only if those differ.
  void render_with_first_camera();
};

struct ImportOptions {
  std::filesystem::path scene_file;  ///< Empty for an edit.
  std::optional<std::filesystem::path> root;
  bool may_be_saved = true;
  const Scene* base = nullptr;  ///< A scene to go on from, whose ids stay valid.
  DamagedImages damaged_images;
};

/// Changes that a scene makes to a file that it places.
struct FileEdits {
  std::string key;  ///< Equal for equal changes, so that they share one reading of the file.
  std::function<void(Scene&, LoadedFile&, const FileIds&)> apply;
};

/// Builds one scene out of a file and all that it names. The reader of a format adds nodes to it, children first.
/// Mesh files and images are only noted then, and are read last and in parallel.
class Importer {
 public:
  using Reader = FileContents (*)(const SourceFile& file, const Selection& selection, Importer& importer);

  explicit Importer(const ImportOptions& options);

  /// Counts one level of a reader's recursion while it lives, so that no file can overflow the stack.
  class Level {
   public:
    Level(Importer& importer, const Place& place);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    uint32_t& depth_;
  };

  /// Reads the scene's own file, in the format that its extension names.
  FileContents open(const std::filesystem::path& path, const Selection& selection);
  FileContents read(const SourceFile& file, Reader reader, const Selection& selection);

  /// Last changes to a whole scene, given what its file said and where its shapes are.
  using Staging = std::function<void(LoadedScene&, const FileContents&, Placements)>;

  /// Reads what was only noted, and hands over the scene. `path` is for messages.
  LoadedScene finish(FileContents contents, const std::filesystem::path& path, const Staging& stage = {});

  FileAccess& access() { return access_; }
  TriangleBudget& triangles() { return triangles_; }
  bool may_be_saved() const { return may_be_saved_; }

  Warnings& warnings() { return warnings_; }
  void note(const std::string& text);

  /// Says that the file being read looks different at different times.
  void note_animation();

  /// If nothing in or below a file that has been read is animated, warns that the time it was given is ignored.
  void expect_animation(const std::filesystem::path& path);

  // If what they are given is invalid, these blame the place.
  MaterialId add_material(Material material, const Place& place);
  void set_material(MaterialId id, Material material, const Place& place);
  NodeId add_node(Node node, const Place& place);

  // For what is valid whatever the file said.
  MaterialId add_material(Material material) { return scene_.add_material(std::move(material)); }
  NodeId add_node(Node node) { return scene_.add_prototype(std::move(node)); }

  const Material& material(MaterialId id) const { return scene_.material(id); }

  /// Makes a mesh file the node's shape. It is read once for each set of options.
  void attach_mesh(NodeId node, const std::filesystem::path& path, const MeshOptions& options);

  /// Reads mesh files now, in parallel. Each gives a mesh of its own, even if another has the same path.
  std::vector<SharedMesh> read_meshes(std::span<MeshFile> files);

  // As in ImageLibrary. None of these images has its texels until the scene is finished.
  SharedImage image(const std::string& name, const Place& place);
  SharedImage users_image(const std::filesystem::path& path);
  SharedImage embedded_image(const std::string& name, std::string bytes, const SourceFile& container);

  /// Counts a file among the scene's own, so that no output is written over it.
  void note_file(const std::filesystem::path& path);

  struct Placed {
    NodeId prototype;  ///< It holds the file's nodes.
    std::shared_ptr<const LoadedFile> file;
  };

  /// The file that is named at `place`. Each is read once for a selection and a set of edits.
  Placed include(const std::string& name, const Place& place, const Selection& selection, const FileEdits& edits = {});

  /// A prototype that is like the file's but for some materials, and shares its meshes.
  NodeId with_materials(const Placed& placed, std::vector<Replacement> replacements, const Place& place);

  /// The animated cameras of the files that have been placed, by name. At rest they have no motion.
  const std::map<std::string, SharedAnimation<Camera>>& animated_cameras() const { return animated_cameras_; }

 private:
  /// The same for every spelling of a file's path.
  using Identity = std::filesystem::path;

  struct OpenFile {
    Identity identity;
    std::string name;
  };

  FileContents read(const std::filesystem::path& path, const Selection& selection);
  std::shared_ptr<LoadedFile> describe(const std::filesystem::path& path, const Selection& selection,
                                       FileContents& contents);
  Placed read_placed(const std::filesystem::path& path, const Place& place, const Selection& selection,
                     const FileEdits& edits);

  /// Reads the mesh files and images that have been noted so far, and then takes the steps that waited for them.
  void catch_up();
  void read_noted_files();

  Scene scene_;
  FileAccess access_;
  Warnings warnings_;
  ImageLibrary images_;
  TriangleBudget triangles_;
  bool may_be_saved_;
  std::vector<std::string> notes_;
  std::set<std::string> noted_texts_;
  uint32_t depth_ = 0;

  std::vector<std::filesystem::path> files_;
  std::set<Identity> noted_files_;
  std::set<Identity> animated_files_;
  std::vector<OpenFile> open_files_;                                       ///< Each includes the next.
  std::map<std::tuple<Identity, Selection, std::string>, Placed> placed_;  ///< The string is the key of the edits.
  std::map<std::pair<NodeId, std::vector<Replacement>>, NodeId> variations_;
  std::map<std::string, SharedAnimation<Camera>> animated_cameras_;
  std::shared_ptr<LoadedFile> model_;

  // What has only been noted.
  std::vector<MeshFile> attached_files_;
  std::vector<std::pair<NodeId, size_t>> attachments_;  ///< A node, and the index of its file.
  std::map<std::pair<Identity, MeshOptions>, size_t> attached_file_indices_;
  std::vector<MeshFile> model_files_;
  std::vector<NodeId> model_nodes_;
  std::vector<std::function<void()>> waiting_steps_;
};

/// Gives `load` an importer. A damaged image is found only once materials have been made with it, so then it starts
/// again, with such images treated like missing ones.
LoadedScene import_with(ImportOptions options, const std::function<LoadedScene(Importer&)>& load);

}  // namespace twinray::io
