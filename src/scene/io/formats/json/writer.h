#pragma once

#include <string>

#include "scene/graph/scene.h"
#include "scene/io/importer/side_files.h"

namespace twinray::io {

/// The text of the scene.json that read_json() turns back into this scene. The side files that it names have been
/// stored by the time it returns. Throws InputError, before storing anything, if the scene is invalid.
std::string write_json(const Scene& scene, const SideFiles& side_files);

}  // namespace twinray::io
