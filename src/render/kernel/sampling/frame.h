#pragma once

#include "base/math/vector.h"

namespace twinray::kernel {

/// An orthonormal basis whose +Z is a given unit vector (Duff et al., "Building an Orthonormal Basis, Revisited",
/// 2017).
class Frame {
 public:
  TWINRAY_HD explicit Frame(Vec3 z) {
    const float sign = z.z < 0 ? -1.0f : 1.0f;
    const float scale = -1 / (sign + z.z);
    const float cross_term = z.x * z.y * scale;
    axes_ = {{fma(sign * z.x * z.x, scale, 1.0f), sign * cross_term, -sign * z.x},
             {cross_term, fma(z.y * z.y, scale, sign), -z.y},
             z};
  }

  /// Makes the basis with the given +Z and +X, which must be perpendicular unit vectors.
  TWINRAY_HD Frame(Vec3 z, Vec3 x) : axes_{x, cross(z, x), z} {}

  TWINRAY_HD Vec3 x() const { return axes_.x; }
  TWINRAY_HD Vec3 y() const { return axes_.y; }
  TWINRAY_HD Vec3 z() const { return axes_.z; }

  TWINRAY_HD Vec3 to_local(Vec3 direction) const { return axes_ * direction; }
  TWINRAY_HD Vec3 to_world(Vec3 direction) const { return axes_.transposed_times(direction); }

 private:
  Matrix3 axes_;
};

}  // namespace twinray::kernel
