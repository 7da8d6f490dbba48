#pragma once

#include "base/math/vector.h"

namespace twinray {

/// An axis-aligned bounding box (AABB). It starts empty.
struct Bounds {
  Vec3 lower{infinity};
  Vec3 upper{-infinity};

  TWINRAY_HD bool is_empty() const { return !(lower.x <= upper.x); }
  TWINRAY_HD Vec3 size() const { return upper - lower; }
  TWINRAY_HD Vec3 center() const { return (lower + upper) * 0.5f; }

  /// The largest magnitude of any coordinate.
  TWINRAY_HD float reach() const { return max_component(max(abs(lower), abs(upper))); }

  /// Whether the two boxes have a point in common.
  TWINRAY_HD bool overlaps(const Bounds& other) const {
    return max_component(max(lower, other.lower) - min(upper, other.upper)) <= 0;
  }

  TWINRAY_HD void extend(Vec3 point) { extend({point, point}); }

  TWINRAY_HD void extend(const Bounds& other) {
    lower = min(lower, other.lower);
    upper = max(upper, other.upper);
  }

  /// Returns a box that is larger on every side by at least `margin`, even after rounding.
  TWINRAY_HD Bounds padded(float margin) const {
    const Vec3 padding = multiply_add(max(abs(lower), abs(upper)), 2 * unit_roundoff, Vec3(margin));
    return {lower - padding, upper + padding};
  }

  bool operator==(const Bounds&) const = default;
};

}  // namespace twinray
