#pragma once

#include "render/kernel/geometry/ray.h"

namespace twinray::kernel {

/// The distance to the sphere of radius 1 around the origin; not positive for a miss. The discriminant comes from the
/// ray's closest approach, which stays accurate far away (Haines, Günther and Akenine-Möller, Ray Tracing Gems, 2019).
TWINRAY_HD float intersect_unit_sphere(Vec3 origin, Vec3 direction) {
  const float speed_squared = length_squared(direction);
  const float approach = -dot(origin, direction);
  const float depth_squared = 1 - length_squared(multiply_add(direction, approach / speed_squared, origin));
  if (!(depth_squared > 0)) return 0;

  const float root = sqrt(speed_squared * depth_squared);
  const float sum_without_cancellation = approach > 0 ? approach + root : approach - root;
  const float height = length_squared(origin) - 1;
  const bool leaves_far_side = height <= 0 && approach > 0;
  return leaves_far_side ? sum_without_cancellation / speed_squared : height / sum_without_cancellation;
}

}  // namespace twinray::kernel
