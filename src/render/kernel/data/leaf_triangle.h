#pragma once

#include "base/math/triangle.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// A triangle as a tree's leaves hold it: a row for each axis, so that renaming the axes is a choice of address.
/// One that is all zeros is never hit.
struct LeafTriangle {
  struct alignas(16) Row {
    Vec3 corners;
    uint32_t tag;
  };
  Row rows[3];

  TWINRAY_HD static LeafTriangle from(const Triangle& triangle, uint32_t object, uint32_t primitive, uint32_t seams) {
    const auto& [a, b, c] = triangle;
    return {{{{a.x, b.x, c.x}, object}, {{a.y, b.y, c.y}, primitive}, {{a.z, b.z, c.z}, seams}}};
  }

  /// Meaningful in the shared world-space tree. In other trees the instance names the object.
  TWINRAY_HD uint32_t object() const { return rows[0].tag; }

  /// The triangle's index in its mesh.
  TWINRAY_HD uint32_t primitive() const { return rows[1].tag; }

  /// A bit for each corner, if the edge opposite it is shared with a neighbour in the same plane.
  TWINRAY_HD uint32_t seams() const { return rows[2].tag; }

  TWINRAY_HD Triangle triangle() const {
    const Vec3 x = rows[0].corners;
    const Vec3 y = rows[1].corners;
    const Vec3 z = rows[2].corners;
    return {{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}};
  }

  struct Crossing {
    float t = 0;  ///< 0 for a miss.
    Contact contact{};
  };

  /// This is the watertight test of Woop, Benthin and Wald (2013), with edge functions whose signs are exact. The
  /// result is then confined to the triangle's own box (see RayInterval), which also gives all triangles in one
  /// axis-aligned plane the same distance.
  TWINRAY_HD Crossing intersect(const PreparedRay& ray) const {
    const uint32_t axis = ray.main_axis;
    const Vec3 origin = with_axis_last(ray.origin, axis);
    const Vec3 x = corners_along(axis == 2 ? 0 : axis + 1) - origin.x;
    const Vec3 y = corners_along(axis == 0 ? 2 : axis - 1) - origin.y;
    const Vec3 z = corners_along(axis) - origin.z;

    const Vec3 weights = cross(multiply_add(z, -ray.shear.x, x), multiply_add(z, -ray.shear.y, y));
    const bool any_negative = box_min(weights) < 0;
    const bool any_positive = box_max(weights) > 0;
    if (any_negative == any_positive) return {};

    return crossing({x, y, z}, weights, with_axis_last(ray.inverse_direction, axis));
  }

  /// The rest of the test, for a ray that passes between the edges. The corners are relative to its origin; they and
  /// its inverse direction have its main axis last.
  TWINRAY_HD static Crossing crossing(const Matrix3& corners, Vec3 weights, Vec3 inverse) {
    const auto& [x, y, z] = corners;
    const Vec3 lower = Vec3(box_min(x), box_min(y), box_min(z)) * inverse;
    const Vec3 upper = Vec3(box_max(x), box_max(y), box_max(z)) * inverse;
    const RayInterval interval = RayInterval::between(lower, upper);
    // Rounding in the shear moves the corners a little, so that a true hit can lie just outside the box.
    if (!interval.exists(0x1p-22f * abs(upper.z - lower.z))) return {};
    return {interval.confine(dot(weights, z) / sum(weights) * inverse.z),
            {weights, (sum(weights) < 0) == (inverse.z < 0)}};
  }

  /// The box that a tree must enclose. It allows for the slack in intersect().
  TWINRAY_HD static Bounds tree_bounds(const Triangle& triangle) {
    const Bounds bounds = triangle.bounds();
    return bounds.padded(0x1p-20f * max_component(bounds.size()));
  }

 private:
  TWINRAY_HD Vec3 corners_along(uint32_t axis) const {
    const Row row = rows[axis];
    return row.corners;
  }
};

}  // namespace twinray::kernel
