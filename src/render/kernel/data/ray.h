#pragma once

#include "base/math/bounds.h"

namespace twinray::kernel {

/// Stands for an absent record wherever an index is expected.
inline constexpr uint32_t none = ~0U;

/// The points origin + t * direction, for 0 < t < limit. The direction need not be a unit vector.
struct Ray {
  Vec3 origin;
  Vec3 direction;
  float limit = infinity;
};

/// A ray's intersection with the scene. The indices are into arrays in BVH leaf order, so they depend on how the BVH
/// was built. rank_of() identifies a hit in a way that does not.
struct alignas(16) Hit {
  float t = infinity;
  uint32_t instance = none;  ///< It is `none` for a hit in the world BLAS.
  uint32_t triangle = none;  ///< It is `none` for a hit on an analytic shape.
  /// Where a face of another solid lies on this one, that solid's volume; and from bit 16 on, the gap between the two
  /// faces, in units of this one's clearance. Only a MediumIterator finds it.
  uint32_t touching = 0;

  TWINRAY_HD uint32_t touching_volume() const { return touching & 0xffff; }
  TWINRAY_HD uint32_t touching_gap() const { return touching >> 16; }

  TWINRAY_HD explicit operator bool() const { return (instance & triangle) != none; }
};

/// Where a ray meets a primitive, and on which side.
struct Contact {
  Vec3 coordinates{0};          ///< As in SurfacePoint, except that barycentrics are not normalised.
  bool is_from_behind = false;  ///< Whether the back face is hit, in the space of the primitive's BLAS.
};

/// The components of a vector, permuted cyclically so that `axis` comes last.
TWINRAY_HD Vec3 with_axis_last(Vec3 v, uint32_t axis) {
  // Choosing each component on its own compiles to selects, and not to branches on which a warp diverges.
  const auto pick = [axis](float if_x, float if_y, float if_z) {
    const float if_not_x = axis == 1 ? if_y : if_z;
    return axis == 0 ? if_x : if_not_x;
  };
  return {pick(v.y, v.z, v.x), pick(v.z, v.x, v.y), pick(v.x, v.y, v.z)};
}

/// A ray in the form that the AABB and triangle tests take.
struct PreparedRay {
  Vec3 origin{0};
  Vec3 inverse_direction{0};  ///< Always finite.
  uint32_t main_axis = 0;     ///< The axis of the direction's largest component.
  Vec2 shear{0};              ///< The direction's other two components, divided by the largest.

  PreparedRay() = default;

  TWINRAY_HD PreparedRay(Vec3 from, Vec3 direction) : origin(from) {
    const auto nonzero = [](float value) { return abs(value) < 0x1p-60f ? 0x1p-60f : value; };
    direction = {nonzero(direction.x), nonzero(direction.y), nonzero(direction.z)};
    inverse_direction = 1.0f / direction;

    const Vec3 size = abs(direction);
    main_axis = size.x > max(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
    shear = Vec2(with_axis_last(direction, main_axis)) * with_axis_last(inverse_direction, main_axis).z;
  }
};

/// Minima and maxima for box tests, where no argument is NaN and the sign of a zero has no effect. There the device's
/// own instructions, which are twice as fast as min() and max(), agree with the host's.
TWINRAY_HD float box_min(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return min(a, b);
#endif
}

TWINRAY_HD float box_max(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return max(a, b);
#endif
}

TWINRAY_HD float box_min(Vec3 v) { return box_min(v.x, box_min(v.y, v.z)); }
TWINRAY_HD float box_max(Vec3 v) { return box_max(v.x, box_max(v.y, v.z)); }

/// The interval of distances over which a ray is inside an axis-aligned bounding box (AABB), from the slab test.
///
/// Every operation from a box's bounds to `entry` and `exit` is monotonic, so a box that encloses another never gives a
/// shorter interval. A primitive accepts a hit only within the interval of its own AABB, and so no BVH above it,
/// however it was built, can cull that hit: the closest hit depends on the scene alone.
struct RayInterval {
  float entry, exit;

  /// Makes the interval from the distances at which the ray crosses the box's lower and upper planes.
  TWINRAY_HD static RayInterval between(Vec3 lower, Vec3 upper) {
    const Vec3 entries(box_min(lower.x, upper.x), box_min(lower.y, upper.y), box_min(lower.z, upper.z));
    const Vec3 exits(box_max(lower.x, upper.x), box_max(lower.y, upper.y), box_max(lower.z, upper.z));
    return {box_max(box_max(entries), 0), box_min(exits)};
  }

  TWINRAY_HD static RayInterval inside(const Bounds& box, const PreparedRay& ray) {
    return between((box.lower - ray.origin) * ray.inverse_direction, (box.upper - ray.origin) * ray.inverse_direction);
  }

  /// Whether the ray hits the box. The test is conservative: it allows for the rounding of the distances, plus `slack`.
  TWINRAY_HD bool exists(float slack = 0) const { return entry <= fma(exit, 1 + 0x1p-21f, slack); }

  /// Clamps a distance to the interval.
  TWINRAY_HD float confine(float t) const { return max(min(t, exit), entry); }
};

}  // namespace twinray::kernel
