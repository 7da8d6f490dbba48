#pragma once

#include <string>

#include "app/cli/common/console.h"
#include "app/cli/common/options.h"
#include "scene/io/load.h"
#include "scene/summary.h"

namespace twinray::cli {

struct OpenedScene : LoadedScene {
  SceneSummary summary;                    ///< Its warnings are among the scene's.
  double seconds = 0;                      ///< Spent loading.
  std::pair<uint32_t, uint32_t> own_size;  ///< Of the image, as the file has it.
};

/// Renders through this camera from now on, at its own size unless the options give one.
void choose_camera(OpenedScene& opened, const Camera& camera, const SceneOptions& options);

void apply_display(const SceneOptions& options, Display& display);

/// Loads the chosen or the built-in scene, applies the options to it and prints its warnings. Throws InputError.
OpenedScene inspect_scene(const SceneOptions& options);

/// As inspect_scene(), for rendering or saving: it also chooses an exposure where one is needed, and tells the notes.
OpenedScene open_scene(const SceneOptions& options, const Narrator& narrator);

/// Its scene.json.
std::string_view built_in_scene();

/// What messages call the scene.
std::string scene_name(const SceneOptions& options);

}  // namespace twinray::cli
