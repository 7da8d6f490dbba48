#pragma once

#include <map>
#include <string>

#include "scene/elements/mesh.h"
#include "scene/elements/texture.h"
#include "scene/elements/voxel_grid.h"

namespace twinray {

/// The meshes, images and grids that a program holds in memory, by the names that the text of an edit may use for them.
struct NamedAssets {
  std::map<std::string, SharedMesh, std::less<>> meshes;
  std::map<std::string, SharedImage, std::less<>> images;
  std::map<std::string, SharedVoxels, std::less<>> grids;
};

}  // namespace twinray
