#pragma once

#include <span>
#include <vector>

#include "base/math/vector.h"

namespace twinray::io {

/// Appends the n - 2 triangles of a counter-clockwise polygon, in time n log n. Returns false, having appended nothing,
/// if the outline crosses itself.
bool triangulate_by_sweep(std::span<const glm::dvec2> corners, std::vector<UVec3>& triangles);

}  // namespace twinray::io
