#pragma once

#include <span>
#include <vector>

#include "scene/elements/mesh.h"

namespace twinray {

// Readers divide a model into a mesh for each material. Those are subdivided as one, so that it does not come apart.

/// Returns one mesh of all the parts' triangles. Its last attribute says which part each is from.
MeshData join_meshes(std::span<const SharedMesh> parts);

struct MeshPart {
  MeshData data;
  std::vector<uint32_t> vertices;  ///< For each of its vertices, that of the whole.
};

/// Divides a joined mesh again, perhaps after subdivision. Each part gets the arrays that its original had.
std::vector<MeshPart> split_meshes(const MeshData& whole, std::span<const SharedMesh> originals);

}  // namespace twinray
