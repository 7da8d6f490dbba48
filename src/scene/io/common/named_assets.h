#pragma once

#include <map>
#include <string>

#include "scene/elements/mesh.h"
#include "scene/elements/texture.h"

namespace twinray {

/// The meshes and images that a program holds in memory, by the names that the text of an edit may use for them.
struct NamedAssets {
  std::map<std::string, SharedMesh, std::less<>> meshes;
  std::map<std::string, SharedImage, std::less<>> images;
};

}  // namespace twinray
