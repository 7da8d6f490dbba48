#pragma once

#include "scene/graph/scene.h"
#include "scene/query/placement.h"

namespace twinray::io {

/// Finds a mesh that encloses all the rest of a model and is there only to be looked at: a sky dome, or the inverted
/// hull of a cartoon's outline. It would shut the environment's light out, so it is given a material that only the
/// camera sees. Returns whether there was one.
bool convert_backdrop(Scene& scene, Placements placements);

}  // namespace twinray::io
