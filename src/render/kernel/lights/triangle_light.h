#pragma once

#include "base/math/triangle.h"
#include "render/kernel/lights/light_sample.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// One emitting triangle, sampled evenly by area.
struct TriangleLight {
  Triangle triangle;  ///< In the world, wound so that its front emits.
  Rgb radiance;
  float clearance;
  float area;
  Vec3 normal;  ///< Zero if the triangle is unusable, and then it gives no light.

  TWINRAY_HD LightSample sample(Vec3 from, Vec2 random) const {
    const Vec2 weights = sample_triangle(random);
    const Vec3 to_point = multiply_add(triangle.b - triangle.a, weights.x,
                                       multiply_add(triangle.c - triangle.a, weights.y, triangle.a - from));
    const float distance = length(to_point);
    const Vec3 direction = to_point * (1 / distance);
    const float solid_angle = projected_area(direction) / square(distance);
    if (!(solid_angle > 0)) return {};
    return {.direction = direction,
            .weight = radiance * solid_angle,
            .pdf = 1 / solid_angle,
            .shadow_ray = ray_to_surface(from, to_point, distance, normal, clearance)};
  }

  /// For a unit direction that meets the front at `point`.
  TWINRAY_HD float pdf(Vec3 from, Vec3 direction, Vec3 point) const {
    const float projected = projected_area(direction);
    return projected > 0 ? length_squared(point - from) / projected : 0;
  }

 private:
  TWINRAY_HD float projected_area(Vec3 direction) const { return -dot(direction, normal) * area; }
};

}  // namespace twinray::kernel
