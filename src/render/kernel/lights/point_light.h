#pragma once

#include "render/kernel/lights/light_sample.h"

namespace twinray::kernel {

struct PointLight {
  Vec3 position;
  Rgb intensity;
  float inverse_range;  ///< 0 if it has no range.

  /// Without `may_have_range`, the range is ignored.
  TWINRAY_HD LightSample sample(Vec3 from, bool may_have_range = true) const {
    const Vec3 to_light = position - from;
    const float distance_squared = length_squared(to_light);
    if (!(distance_squared > 0)) return {};
    const float window = may_have_range && inverse_range > 0 ? 1 - square(distance_squared * square(inverse_range)) : 1;
    if (!(window > 0)) return {};
    // The ray stops a rounding error short, so that a wall does not hide a lamp that lies in its plane.
    return {.direction = to_light * (1 / sqrt(distance_squared)),
            .weight = intensity * (window / distance_squared),
            .pdf = infinity,
            .shadow_ray = {from, to_light, 1 - 16 * unit_roundoff}};
  }
};

}  // namespace twinray::kernel
