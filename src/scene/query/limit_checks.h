#pragma once

#include "scene/graph/scene.h"

namespace twinray {

/// Throws InputError if the scene is past a limit on nodes, lights, solids or motion keys. It takes time in proportion
/// to the graph as it is stored, not as instancing multiplies it.
void check_counts(const Scene& scene);

}  // namespace twinray
