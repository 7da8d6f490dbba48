#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include "scene/io/load.h"
#include "scene/io/mesh_file.h"

namespace twinray::io {

/// What a reader finds in one file. If another file includes it, only the nodes count.
struct FileContents {
  Node root;  ///< Its children are the nodes at the top level.
  Camera camera;
  std::vector<NamedCamera> cameras;
  RenderSettings settings;
  Environment environment;
  Display display;
};

/// Builds one scene out of a file and all that it names. The reader of a format adds nodes to it, children first.
class Importer {
 public:
  using Reader = FileContents (*)(const SourceFile& file, Importer& importer);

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
  LoadedScene load(const std::filesystem::path& path) &&;
  LoadedScene load(const SourceFile& file, Reader reader) &&;

  Warnings& warnings() { return warnings_; }

  // If what they are given is invalid, these blame the place.
  MaterialId add_material(Material material, const Place& place);
  NodeId add_node(Node node, const Place& place);

  /// Makes a mesh file the node's shape. Meshes are read last, in parallel, and once for each set of options.
  void attach_mesh(NodeId node, const std::filesystem::path& path, const MeshOptions& options);

  /// Reads mesh files now, in parallel. Each gives a mesh of its own, even if another has the same path.
  std::vector<SharedMesh> read_meshes(std::span<const MeshFile> files);

  /// The prototype that holds the nodes of the file that is named at `place`. Each file is read once.
  NodeId include(const std::string& name, const Place& place);

 private:
  /// The same for every spelling of a file's path.
  using Identity = std::filesystem::path;

  struct OpenFile {
    Identity identity;
    std::string name;
  };

  Identity note_file(const std::filesystem::path& path);
  FileContents read(const std::filesystem::path& path);
  FileContents read(const SourceFile& file, Reader reader);
  void read_attached_meshes();
  LoadedScene finish(const std::filesystem::path& path, FileContents contents);

  Scene scene_;
  Warnings warnings_;
  uint32_t depth_ = 0;

  std::vector<std::filesystem::path> files_;
  std::set<Identity> noted_files_;
  std::vector<OpenFile> open_files_;  ///< Each includes the next.
  std::map<Identity, NodeId> prototypes_;

  std::vector<MeshFile> attached_files_;
  std::vector<std::pair<NodeId, size_t>> attachments_;  ///< A node, and the index of its file.
  std::map<std::pair<Identity, MeshOptions>, size_t> attached_file_indices_;
};

}  // namespace twinray::io
