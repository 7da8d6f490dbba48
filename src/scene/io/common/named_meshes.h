#pragma once

#include <functional>
#include <map>
#include <string>

#include "scene/elements/mesh.h"

namespace twinray {

/// Meshes that a program has made in memory, by the names that the text of an edit may use for them.
using NamedMeshes = std::map<std::string, SharedMesh, std::less<>>;

}  // namespace twinray
