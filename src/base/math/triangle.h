#pragma once

#include "base/math/bounds.h"

namespace twinray {

/// Three corners that run counter-clockwise as seen from the front.
struct Triangle {
  Vec3 a, b, c;

  /// The unnormalised geometric normal. It points to the front, and its length is twice the area.
  TWINRAY_HD Vec3 area_normal() const { return cross(b - a, c - a); }

  TWINRAY_HD Bounds bounds() const { return {min(a, min(b, c)), max(a, max(b, c))}; }

  /// The point with the given barycentric weights of corners b and c.
  TWINRAY_HD Vec3 point(float weight_b, float weight_c) const {
    return a + multiply_add(b - a, weight_b, (c - a) * weight_c);
  }

  /// False if a corner is not finite, or if the area is too small for floats to give the triangle a normal.
  TWINRAY_HD bool is_usable() const {
    return is_finite(a) && is_finite(b) && is_finite(c) && !(length_squared(area_normal()) < 0x1p-120f);
  }
};

}  // namespace twinray
