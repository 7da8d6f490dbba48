#pragma once

#include "base/math/triangle.h"
#include "render/kernel/data/object.h"

// How far from a surface a ray must start so as not to hit it again. The distances are bounds on rounding error: they
// follow the size and position of the geometry, and there is nothing to tune. docs/architecture.md derives them.

namespace twinray::kernel {

/// Bounds the rounding error, along each axis, of a point in this AABB as it is computed and then offset from a
/// surface.
TWINRAY_HD Vec3 uncertainty_in_world(const Bounds& box) {
  return 4 * unit_roundoff * max(abs(box.lower), abs(box.upper));
}

/// Bounds the rounding error, along each axis of an object's local space, of a point that is taken to the world and
/// brought back as a ray's origin.
TWINRAY_HD Vec3 uncertainty_in_object(const Bounds& box, const ObjectSpace& space) {
  const Vec3 reach = space.linear.magnitudes() * max(abs(box.lower), abs(box.upper));
  return space.inverse.magnitudes() * (unit_roundoff * multiply_add(reach, 13, 3.0f * abs(space.origin)));
}

/// How far from a triangle a ray must start, in the space in which the triangle is intersected.
struct TriangleClearance {
  float height;  ///< The distance above the plane.
  float
      margin;  ///< The distance from the edges, so that the point is also on the right side of the neighbouring faces.

  TWINRAY_HD TriangleClearance(const Bounds& box, Vec3 unit_normal, Vec3 uncertainty) {
    const float extent = max_component(box.size());
    const float test_error = 16 * unit_roundoff * extent;
    // A ray that starts outside the triangle's box cannot hit it, so a vast level floor needs next to no height.
    const float past_the_box = max(2 * dot(abs(unit_normal), box.size()), 0x1p-40f * extent);
    height = dot(abs(unit_normal), uncertainty) + min(test_error, past_the_box);
    margin = 3 * (sum(uncertainty) + test_error);
  }
};

/// Returns a point's barycentric coordinates, changed if need be to keep the point `margin` away from every edge but
/// the seams. See LeafTriangle::seams().
TWINRAY_HD Vec3 keep_from_edges(Vec3 weights, const Triangle& triangle, uint32_t seams, float margin_over_double_area) {
  const auto& [a, b, c] = triangle;
  const auto length_bound = [&](Vec3 edge, uint32_t bit) { return (seams & bit) != 0 ? 0 : sum(abs(edge)); };
  const Vec3 lengths(length_bound(c - b, 1), length_bound(a - c, 2), length_bound(b - a, 4));
  const Vec3 least = min(lengths * margin_over_double_area, Vec3(1.0f / 3));
  if (weights.x >= least.x && weights.y >= least.y && weights.z >= least.z) return weights;
  weights = min(max(weights, least), Vec3(1));
  return weights / sum(weights);
}

}  // namespace twinray::kernel
