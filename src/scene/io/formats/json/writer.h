#pragma once

#include <string>

#include "scene/graph/scene.h"
#include "scene/io/formats/json/asset_folder.h"

namespace twinray::io {

/// Returns the text of the scene.json that read_json() turns back into this scene. The files that it names in the asset
/// folder have been stored by the time it returns. Throws InputError, before storing anything, if the scene is invalid.
std::string write_json(const Scene& scene, const AssetFolder& asset_folder);

}  // namespace twinray::io
