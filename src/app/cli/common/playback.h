#pragma once

#include "app/cli/common/options.h"

// How the flags of animation apply to a scene.

namespace twinray::cli {

/// Throws InputError for flags that contradict each other.
LoadOptions loading_for_playback(const SceneOptions& options);

/// For a scene that was loaded in that way and has its final settings. An automatic camera is placed where it sees the
/// whole animation, whichever frames are asked for, so that those of separate commands fit together.
void prepare_playback(const SceneOptions& options, Scene& scene);

/// From time 0 to the last key.
double count_frames(const Scene& scene);

void go_to_frame(uint32_t frame, Scene& scene);

}  // namespace twinray::cli
