#pragma once

#include "render/kernel/lights/light_sample.h"

namespace twinray::kernel {

struct PointLight {
  Vec3 position;
  Rgb intensity;

  TWINRAY_HD LightSample sample(Vec3 from) const {
    const Vec3 to_light = position - from;
    const float distance_squared = length_squared(to_light);
    if (!(distance_squared > 0)) return {};
    // The ray stops a rounding error short, so that a wall does not hide a lamp that lies in its plane.
    return {.direction = to_light * (1 / sqrt(distance_squared)),
            .weight = intensity * (1 / distance_squared),
            .pdf = infinity,
            .shadow_ray = {from, to_light, 1 - 16 * unit_roundoff}};
  }
};

}  // namespace twinray::kernel
