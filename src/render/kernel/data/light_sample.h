#pragma once

#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// A sample for next-event estimation (NEE): light that reaches a point unless the shadow ray is blocked.
struct LightSample {
  Vec3 direction{0};      ///< A unit vector towards the light.
  Rgb weight{0};          ///< Radiance over pdf.
  float pdf = 0;          ///< Per solid angle. It is infinite for a delta light, and 0 for a failed sample.
  Ray shadow_ray{};       ///< Ends just short of the light.
  Vec3 coordinates{0};    ///< On an area light, the coordinates of the sampled SurfacePoint.
  float cosine = 1;       ///< The cosine between the light's normal and -direction. It is negative behind the light.
  uint32_t light = none;  ///< An index into SceneView::lights.
};

/// The ray from `origin` to just above a point on a light's surface. It spans the whole way as t goes from 0 to 1, so
/// it arrives where it is aimed but for rounding, which grows with the distance.
TWINRAY_HD Ray ray_to_surface(Vec3 origin, Vec3 to_point, float distance, Vec3 normal, float clearance) {
  return {origin, multiply_add(normal, fma(16 * unit_roundoff, distance, clearance), to_point), 1};
}

/// Where a ray hit an emitting shape.
struct EmitterHit {
  Vec3 position;     ///< In the world.
  Vec3 normal;       ///< In the world, on the front side.
  Vec3 coordinates;  ///< As in SurfacePoint.
};

/// A flat emitter, sampled uniformly by area.
struct PlanarEmitter {
  Vec3 normal;  ///< Zero if the shape is unusable, and then it gives no light.
  float area;
  float clearance;

  /// Makes the sample of the emitter's point at `from + to_point`, for a radiance of 1.
  TWINRAY_HD LightSample sample(Vec3 from, Vec3 to_point, Vec3 coordinates, bool both_sides) const {
    const float distance = length(to_point);
    const Vec3 direction = to_point * (1 / distance);
    const Vec3 side = both_sides && dot(direction, normal) > 0 ? -normal : normal;
    const float solid_angle = -dot(direction, side) * area / square(distance);
    if (!(solid_angle > 0)) return {};
    return {direction,       Rgb(solid_angle),
            1 / solid_angle, ray_to_surface(from, to_point, distance, side, clearance),
            coordinates,     -dot(direction, normal)};
  }

  /// The density of sample(), per solid angle, for a ray with a unit direction that hits an emitting side at `point`.
  TWINRAY_HD float pdf(const Ray& ray, Vec3 point) const {
    const float projected = abs(dot(ray.direction, normal)) * area;
    return projected > 0 ? length_squared(point - ray.origin) / projected : 0;
  }
};

}  // namespace twinray::kernel
