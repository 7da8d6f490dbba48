#pragma once

#include <span>
#include <vector>

#include "base/math/vector.h"

namespace twinray::io {

/// Returns the unit normal of the side from which the corners run counter-clockwise, or zero if the polygon has no
/// area.
Vec3 polygon_normal(std::span<const Vec3> corners);

/// Appends n - 2 triangles, as indices into the n corners, that keep the polygon's winding. A convex polygon becomes a
/// fan around its first corner. A concave one is covered exactly unless its outline crosses itself.
void triangulate(std::span<const Vec3> corners, std::vector<UVec3>& triangles);

}  // namespace twinray::io
