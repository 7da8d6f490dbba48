#pragma once

#include <assimp/scene.h>

#include "app/assimp/glb.h"

namespace twinray::assimp {

/// Where the file's nodes have gone in the GLB.
struct NodeIndices {
  std::map<std::string, size_t> by_name;
  /// For each name of a node, its meshes, each with the GLB node that holds it.
  std::multimap<std::string, std::pair<size_t, const aiMesh*>> meshes_by_name;
};

/// Adds the nodes, with their meshes, skins, materials, cameras and lights.
NodeIndices add_nodes(const aiScene& scene, Glb& glb);

}  // namespace twinray::assimp
