#pragma once

#include "render/kernel/data/ray.h"

// Shapes of radius 1 around the origin. A distance that is not positive is a miss.

namespace twinray::kernel {

/// The distances at which the ray's line enters the sphere and leaves it. The discriminant comes from the closest
/// approach, which stays accurate far away (Haines, Günther and Akenine-Möller, Ray Tracing Gems, 2019).
TWINRAY_HD Vec2 intersect_unit_sphere(const Ray& ray) {
  const float speed_squared = length_squared(ray.direction);
  const float approach = -dot(ray.origin, ray.direction);
  const float depth_squared = 1 - length_squared(multiply_add(ray.direction, approach / speed_squared, ray.origin));
  if (!(depth_squared > 0)) return Vec2(0);

  const float root = sqrt(speed_squared * depth_squared);
  const float sum_without_cancellation = approach > 0 ? approach + root : approach - root;
  const float smaller = (length_squared(ray.origin) - 1) / sum_without_cancellation;
  const float larger = sum_without_cancellation / speed_squared;
  return approach > 0 ? Vec2(smaller, larger) : Vec2(larger, smaller);
}

/// The disk lies in XZ.
TWINRAY_HD float intersect_unit_disk(const Ray& ray) {
  const float t = -ray.origin.y / ray.direction.y;
  const Vec3 point = multiply_add(ray.direction, t, ray.origin);
  return fma(point.x, point.x, square(point.z)) <= 1 ? t : 0;
}

}  // namespace twinray::kernel
