#pragma once

#include "base/math/triangle.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// A triangle as a BVH leaf stores it. It has a row for each axis, so that the intersection test can permute the axes
/// just by choosing which row to load. A triangle that is all zeros is never hit.
struct LeafTriangle {
  struct alignas(16) Row {
    Vec3 corners;  ///< One coordinate of each of the three corners.
    uint32_t tag;  ///< Holds object(), primitive() or seams(), depending on the row.
  };
  Row rows[3];

  TWINRAY_HD static LeafTriangle from(const Triangle& triangle, uint32_t object, uint32_t primitive, uint32_t seams) {
    const auto& [a, b, c] = triangle;
    return {{{{a.x, b.x, c.x}, object}, {{a.y, b.y, c.y}, primitive}, {{a.z, b.z, c.z}, seams}}};
  }

  /// The index of the triangle's object. It is valid only in the world BLAS; elsewhere the Instance names the object.
  TWINRAY_HD uint32_t object() const { return rows[0].tag; }

  /// The triangle's index in its mesh.
  TWINRAY_HD uint32_t primitive() const { return rows[1].tag; }

  /// A mask with a bit for each corner, which is set if the opposite edge is a seam: one shared with a coplanar
  /// neighbour.
  TWINRAY_HD uint32_t seams() const { return rows[2].tag; }

  /// Stands in place of the seams, and has none of their bits, if the corners have motion keys. See leaf_at().
  static constexpr uint32_t deforming = 8;

  TWINRAY_HD Triangle triangle() const {
    const Vec3 x = rows[0].corners;
    const Vec3 y = rows[1].corners;
    const Vec3 z = rows[2].corners;
    return {{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}};
  }

  struct Intersection {
    float t = 0;  ///< The distance along the ray, or 0 for a miss.
    Contact contact{};
  };

  /// This is the watertight test of Woop, Benthin and Wald (2013), with edge functions whose signs are exact. The
  /// result is then clamped to the triangle's AABB (see RayInterval), which also gives all triangles in one
  /// axis-aligned plane the same distance.
  TWINRAY_HD Intersection intersect(const PreparedRay& ray) const {
    const uint32_t axis = ray.main_axis;
    const Vec3 origin = with_axis_last(ray.origin, axis);
    const Vec3 x = corners_along(axis == 2 ? 0 : axis + 1) - origin.x;
    const Vec3 y = corners_along(axis == 0 ? 2 : axis - 1) - origin.y;
    const Vec3 z = corners_along(axis) - origin.z;

    const Vec3 weights = cross(multiply_add(z, -ray.shear.x, x), multiply_add(z, -ray.shear.y, y));
    const bool any_negative = box_min(weights) < 0;
    const bool any_positive = box_max(weights) > 0;
    if (any_negative == any_positive) return {};

    return finish_intersection({x, y, z}, weights, with_axis_last(ray.inverse_direction, axis));
  }

  /// Completes intersect() for a ray that passes between the edges. `corners` are relative to the ray's origin, and
  /// `inverse` is its inverse direction. Both are permuted so that the ray's main axis comes last.
  TWINRAY_HD static Intersection finish_intersection(const Matrix3& corners, Vec3 weights, Vec3 inverse) {
    const auto& [x, y, z] = corners;
    const Vec3 lower = Vec3(box_min(x), box_min(y), box_min(z)) * inverse;
    const Vec3 upper = Vec3(box_max(x), box_max(y), box_max(z)) * inverse;
    const RayInterval interval = RayInterval::between(lower, upper);
    // Rounding in the shear moves the corners a little, so that a true hit can lie just outside the box.
    if (!interval.exists(0x1p-22f * abs(upper.z - lower.z))) return {};
    return {interval.confine(dot(weights, z) / sum(weights) * inverse.z),
            {weights, (sum(weights) < 0) == (inverse.z < 0)}};
  }

  /// The AABB that a BVH must enclose for this triangle. It is padded for the slack in intersect().
  TWINRAY_HD static Bounds tree_bounds(const Triangle& triangle) { return tree_bounds(triangle.bounds()); }

  TWINRAY_HD static Bounds tree_bounds(const Bounds& bounds) {
    return bounds.padded(0x1p-20f * max_component(bounds.size()));
  }

 private:
  TWINRAY_HD Vec3 corners_along(uint32_t axis) const {
    const Row row = rows[axis];
    return row.corners;
  }
};

}  // namespace twinray::kernel
