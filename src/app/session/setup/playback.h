#pragma once

#include <set>

#include "app/session/setup/options.h"

// How the flags of animation apply to a scene.

namespace twinray {

inline constexpr const char* past_the_turntable = "the frames of --turntable N go from 0 to N-1";

/// Returns the load options that the animation flags imply. Throws InputError for flags that contradict each other.
LoadOptions loading_for_playback(const SceneOptions& options);

/// Whether framing leaves out stray fragments, for any camera that this job or another part of it may render. Call it
/// before prepare_playback().
bool framing_ignores_strays(const SceneOptions& options, const Scene& scene);

/// Returns the names of the cameras whose far plane hides anything in any of the frames that the options may render.
std::set<std::string> cameras_that_ever_clip(const SceneOptions& options, const Scene& scene);

/// Sets up the turntable and goes to the first frame. The scene must have been loaded with loading_for_playback(), and
/// have its final settings. An automatic camera is placed where it sees the whole animation, whichever frames are asked
/// for, so that the frames of separate commands fit together.
void prepare_playback(const SceneOptions& options, Scene& scene);

/// Counts the frames from time 0 to the last key.
double count_frames(const Scene& scene);

inline float time_of(uint32_t frame, const RenderSettings& settings) {
  return static_cast<float>(frame / double{settings.fps});
}

inline void go_to_frame(uint32_t frame, Scene& scene) { scene.set_time(time_of(frame, scene.settings)); }

/// Returns "product" or the name of a node if that turns on the turntable, and nothing if the camera does or there is
/// none.
std::optional<std::string> turning_node(const SceneOptions& options);

}  // namespace twinray
