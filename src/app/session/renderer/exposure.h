#pragma once

// Automatic exposure and lighting for models, which only a render can decide. Both measure thumbnails that the CPU
// renders, and so give the same answer on every machine. The thumbnails show the scene as its file has it, at time 0
// and from all of its cameras, so that every view, size and frame of it gets the same answer too.

#include "scene/io/load.h"

namespace twinray {

/// Returns the exposure, to a tenth of a stop, at which the brighter parts of what the cameras see come out light
/// grey. If everything is black, it returns 0.
float meter_exposure(const Scene& scene);

/// Returns the exposure, at most 0, at which a white matte object is not clipped in the light of this environment map.
float meter_environment_map(const SharedImage& image);

/// Adds the built-in studio environment to a model that `may_need_studio`, unless its own lights show it well.
void add_studio_if_dark(LoadedScene& loaded);

}  // namespace twinray
