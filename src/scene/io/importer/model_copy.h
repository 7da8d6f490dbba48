#pragma once

#include "scene/io/common/warnings.h"
#include "scene/io/importer/file_contents.h"

namespace twinray::io {

/// A model file that was read into a scene of its own, from which any number of other scenes can copy it. The copies
/// share its meshes and images.
struct ModelCopy {
  Scene scene;
  FileContents contents;
  Warnings warnings;
  std::vector<std::string> notes;
  std::vector<std::filesystem::path> files;
  bool is_animated = false;
  uint64_t triangles = 0;
  uint64_t image_bytes = 0;

  /// Estimates the memory that it takes.
  uint64_t bytes() const { return 64 * triangles + image_bytes + sizeof(Node) * scene.nodes().size(); }

  /// Appends the nodes and the materials to a scene, and returns the contents with their new ids.
  FileContents copy_into(Scene& target) const;
};

}  // namespace twinray::io
