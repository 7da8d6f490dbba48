#pragma once

#include "render/kernel/geometry/ray.h"

namespace twinray::kernel {

/// Light that reaches a point if nothing is in the way.
struct LightSample {
  Vec3 direction{0};  ///< A unit vector towards the light.
  Rgb weight{0};      ///< Radiance over pdf.
  float pdf = 0;      ///< Per solid angle; infinite for a light with no extent, and 0 if there is no light.
  Ray shadow_ray{};   ///< Ends just short of the light.
};

/// The ray from `origin` to just above a point on a light's surface. It spans the whole way as t goes from 0 to 1, so
/// it arrives where it is aimed but for rounding, which grows with the distance.
TWINRAY_HD Ray ray_to_surface(Vec3 origin, Vec3 to_point, float distance, Vec3 normal, float clearance) {
  return {origin, multiply_add(normal, fma(16 * unit_roundoff, distance, clearance), to_point), 1};
}

}  // namespace twinray::kernel
