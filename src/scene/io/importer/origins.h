#pragma once

#include "scene/graph/loaded_file.h"
#include "scene/graph/scene.h"

namespace twinray::io {

/// The ids that the scene gave to the entries of a LoadedFile's tables.
struct FileIds {
  std::vector<NodeId> nodes;
  std::vector<MaterialId> materials;
};

/// Fills in the file's tables from the nodes and materials at or below `top`, and from the further `materials`, and
/// records in each where it came from. If `top` is not one of the file's own nodes, its key is empty.
FileIds record_origins(Scene& scene, NodeId top, bool is_own_node, std::span<const MaterialId> materials,
                       LoadedFile& file);

}  // namespace twinray::io
