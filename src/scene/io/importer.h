#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "scene/io/image_queue.h"
#include "scene/io/load.h"
#include "scene/io/mesh_file.h"

namespace twinray::io {

/// A camera that should not see beyond some distance. Ours see all the way.
struct FarPlane {
  Camera camera;
  double distance;
};

/// What a reader finds in one file. If another file includes it, only the nodes count.
struct FileContents {
  Node root;  ///< Its children are the nodes at the top level.
  Camera camera;
  std::vector<NamedCamera> cameras;
  std::vector<FarPlane> far_planes;
  RenderSettings settings;
  Environment environment;
  Display display;
  float time = 0;

  bool is_bare_model = false;        ///< Its format has no environment, and it may well have no light.
  bool has_physical_lights = false;  ///< They are in lux or the like, and nothing says what exposure suits them.
  bool may_be_unlit = false;         ///< A matte black material that emits only shows its colour.
  bool has_endless_medium = false;   ///< The environment's medium should reach the cameras, wherever they are.
};

/// One of an included file's materials, by name, and what takes its place.
struct Replacement {
  std::string name;
  MaterialId material;

  bool operator==(const Replacement&) const = default;
};

/// Builds one scene out of a file and all that it names. The reader of a format adds nodes to it, children first.
/// Mesh files and images are only noted then, and are read last and in parallel.
class Importer {
 public:
  using Reader = FileContents (*)(const SourceFile& file, const Selection& selection, Importer& importer);

  Importer() = default;

  /// Goes on from a scene, whose ids stay valid.
  explicit Importer(Scene scene) : scene_(std::move(scene)) {}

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

  /// Reads the file in the format that its extension names.
  FileContents read(const std::filesystem::path& path, const Selection& selection);
  FileContents read(const SourceFile& file, Reader reader, const Selection& selection);

  /// Reads what was only noted, and makes the scene. `path` is for messages.
  LoadedScene finish(FileContents contents, const std::filesystem::path& path) &&;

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
  std::vector<SharedMesh> read_meshes(std::span<const MeshFile> files);

  /// The image that is named at `place`. Each file is read once. One that is missing, or of a format that we do
  /// not read, gives a warning and null. None of these images has its texels until the scene is finished.
  SharedImage image(const std::string& name, const Place& place);
  SharedImage image_file(const std::filesystem::path& path);
  SharedImage embedded_image(const std::string& name, std::string bytes, const SourceFile& container);

  /// Counts a file among the scene's own, so that no output is written over it.
  void note_file(const std::filesystem::path& path);

  /// The prototype that holds the nodes of the file that is named at `place`. Each file is read once for a selection.
  NodeId include(const std::string& name, const Place& place, const Selection& selection);

  /// A prototype that is like the other but for some materials, and shares its meshes.
  NodeId with_materials(NodeId prototype, std::vector<Replacement> replacements, const Place& place);

 private:
  /// The same for every spelling of a file's path.
  using Identity = std::filesystem::path;

  struct OpenFile {
    Identity identity;
    std::string name;
  };

  struct Variation {
    NodeId node, original;
    std::vector<Replacement> replacements;
    std::string where;
  };

  void read_noted_files();

  Scene scene_;
  Warnings warnings_;
  std::vector<std::string> notes_;
  uint32_t depth_ = 0;

  std::vector<std::filesystem::path> files_;
  std::set<Identity> noted_files_;
  std::set<Identity> animated_files_;
  std::vector<OpenFile> open_files_;  ///< Each includes the next.
  std::multimap<Identity, std::pair<Selection, NodeId>> prototypes_;
  std::vector<Variation> variations_;

  ImageQueue undecoded_;
  std::map<Identity, SharedImage> images_;

  std::vector<MeshFile> attached_files_;
  std::vector<std::pair<NodeId, size_t>> attachments_;  ///< A node, and the index of its file.
  std::map<std::pair<Identity, MeshOptions>, size_t> attached_file_indices_;

  std::vector<MeshFile> model_files_;
  std::vector<NodeId> model_nodes_;
};

}  // namespace twinray::io
