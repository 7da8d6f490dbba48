#pragma once

#include <string>

#include "app/session/setup/console.h"
#include "app/session/setup/options.h"
#include "scene/io/load.h"
#include "scene/query/summary.h"

namespace twinray {

/// A loaded scene, with the command line's options applied to it.
struct OpenedScene : LoadedScene {
  SceneSummary summary;                    ///< Its warnings have been added to the scene's.
  double seconds = 0;                      ///< The time spent loading.
  Camera own_camera;                       ///< The file's camera, before the options were applied.
  RenderSettings own_settings;             ///< The file's settings, before the options were applied.
  std::set<std::string> clipping_cameras;  ///< The names of the cameras whose far plane hides anything.
  std::string contents_hash;               ///< A hash of the scene's files as they were loaded, in any order.
};

/// Renders through this camera from now on, at its own size unless the options give one.
void choose_camera(OpenedScene& opened, const NamedCamera& view, const SceneOptions& options);

/// Derives the seed of one image of many. The label tells it from the others that have the same frame.
uint32_t seed_of_image(uint32_t seed, std::string_view label, uint32_t frame);

/// Gives the scene the seed that the options imply for their camera and frame.
void choose_seed(OpenedScene& opened, const SceneOptions& options);

void apply_display(const SceneOptions& options, Display& display);
void apply_encoding(const SceneOptions& options, ImageEncoding& encoding);

/// Loads the chosen or the built-in scene, applies the options to it and prints its warnings. Throws InputError.
OpenedScene inspect_scene(const SceneOptions& options);

/// Opens a scene for rendering or saving. Beyond what inspect_scene() does, it meters the exposure where the file needs
/// one, and reports the notes.
OpenedScene open_scene(const SceneOptions& options, const Reporter& reporter);

/// Returns the name by which messages call the scene.
std::string scene_name(const SceneOptions& options);

}  // namespace twinray
