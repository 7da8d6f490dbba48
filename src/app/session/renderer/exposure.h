#pragma once

// Metering: what only a render can tell about a model's lights. It goes by thumbnails that are rendered on the CPU, and
// so is the same on every machine. They are of the scene as its file has it, at time 0 and from all of its cameras, so
// that every view, size and frame of it gets the same answer.

#include "scene/io/load.h"

namespace twinray {

/// In stops, to a tenth: the exposure at which the brighter parts of what the cameras see come out a light grey. If all
/// is black, it is 0.
float meter_exposure(const Scene& scene);

/// Puts a model that `may_need_studio` into the studio, unless its own lights show it well.
void add_studio_if_dark(LoadedScene& loaded);

}  // namespace twinray
