#pragma once

#include "scene/graph/scene.h"

namespace twinray {

/// Throws InputError if this many lights and emitting triangles are over the limit.
void check_light_count(uint64_t count);

/// Throws InputError if this many materials that enclose a solid are more than rays can track.
void check_solid_count(uint64_t count);

/// Throws InputError if the scene is past a limit on nodes, lights, solids or motion keys. It takes time in proportion
/// to the graph as it is stored, not as instancing multiplies it.
void check_counts(const Scene& scene);

}  // namespace twinray
