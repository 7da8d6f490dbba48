#pragma once

#include <string>

#include "app/session/setup/console.h"
#include "app/session/setup/options.h"
#include "scene/io/load.h"
#include "scene/query/summary.h"

namespace twinray {

struct OpenedScene : LoadedScene {
  SceneSummary summary;                    ///< Its warnings are among the scene's.
  double seconds = 0;                      ///< Spent loading.
  Camera own_camera;                       ///< As the file has it.
  RenderSettings own_settings;             ///< As the file has them.
  std::set<std::string> clipping_cameras;  ///< The names of those whose far plane hides anything.
};

/// Renders through this camera from now on, at its own size unless the options give one.
void choose_camera(OpenedScene& opened, const NamedCamera& view, const SceneOptions& options);

void apply_display(const SceneOptions& options, Display& display);

/// Loads the chosen or the built-in scene, applies the options to it and prints its warnings. Throws InputError.
OpenedScene inspect_scene(const SceneOptions& options);

/// As inspect_scene(), for rendering or saving: it also chooses an exposure where one is needed, and tells the notes.
OpenedScene open_scene(const SceneOptions& options, const Reporter& reporter);

/// Its scene.json.
std::string_view built_in_scene();

/// What messages call the scene.
std::string scene_name(const SceneOptions& options);

}  // namespace twinray
