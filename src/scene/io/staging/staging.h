#pragma once

#include "scene/io/importer/importer.h"

namespace twinray::io {

struct StagingOptions {
  /// The scene's cameras are the user's own, so the scene is moved only if they are wholly automatic.
  bool keeps_coordinates = false;
  bool has_environment = false;  ///< The user has chosen an environment, so a model needs no studio.
};

/// Makes a scene that has just been read ready to render, which is called staging it. This moves the scene to the
/// origin if it is too far away for floats, lights a model that has no light, and gives an unbounded medium a radius.
/// `placements` are those of the scene as it was read.
void stage_scene(LoadedScene& loaded, const FileContents& contents, Placements placements,
                 const StagingOptions& options);

}  // namespace twinray::io
