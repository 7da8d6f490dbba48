#pragma once

#include "scene/io/importer/importer.h"

namespace twinray::io {

struct StagingOptions {
  bool keeps_coordinates = false;  ///< Its cameras are the user's own, so it moves only if they are wholly automatic.
  bool has_environment = false;    ///< The user has chosen one, so a bare model needs no studio.
};

/// Completes a scene that has just been read: moves it to the origin if it is too far away for floats, gives a bare
/// model its light, and sizes an endless medium. `placements` are those of the scene as it was read.
void stage_scene(LoadedScene& loaded, const FileContents& contents, Placements placements,
                 const StagingOptions& options);

}  // namespace twinray::io
