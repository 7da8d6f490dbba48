#pragma once

#include "scene/graph/loaded_file.h"
#include "scene/graph/scene.h"

namespace twinray::io {

/// The scene's ids for the entries of a LoadedFile's tables.
struct FileIds {
  std::vector<NodeId> nodes;
  std::vector<MaterialId> materials;
};

/// Fills in the file's tables from what lies at or below `top`, and from these further materials, and gives each of
/// those its origin. A top that the file has no node for has an empty key.
FileIds record_origins(Scene& scene, NodeId top, bool is_own_node, std::span<const MaterialId> materials,
                       LoadedFile& file);

}  // namespace twinray::io
