#pragma once

#include "render/kernel/lights/light_sample.h"
#include "render/kernel/sampling/frame.h"
#include "render/kernel/sampling/warp.h"
#include "render/kernel/shapes/ray_offset.h"

namespace twinray::kernel {

/// An emitting sphere, sampled evenly over the cone that it fills in its own space. That serves for ellipsoids too: a
/// linear map L takes the solid angle around a unit direction d to |det L| / |L d|^3 times as much.
struct SphereLight {
  /// For radiance 1.
  TWINRAY_HD static LightSample sample(const ObjectSpace& space, Vec3 from, Vec2 random) {
    const Vec3 origin = space.point_to_local(from);
    const float center_distance_squared = length_squared(origin);
    if (!(center_distance_squared > 1)) return {};

    const float center_distance = sqrt(center_distance_squared);
    const Cone cone = cone_from(center_distance_squared);
    const Vec3 heading = cone.sample(random);

    // The point that the heading meets, built from its closest approach to the centre so as to stay accurate far away.
    const Vec2 across = Vec2(heading) * center_distance;
    const float miss_squared = fma(across.x, across.x, square(across.y));
    const Vec3 closest(across * heading.z, -miss_squared / center_distance);
    const Frame frame(origin * (-1 / center_distance));
    const Vec3 point = normalize(frame.to_world(multiply_add(heading, -safe_sqrt(1 - miss_squared), closest)));

    const Vec3 direction = normalize(space.linear * frame.to_world(heading));
    const float density = pdf_in_cone(space, cone, direction);
    const Vec3 to_point = space.linear * point + (space.origin - from);
    const Vec3 normal = space.normal_to_world(point);
    const float interval = 1 / length(normal);
    return {.direction = direction,
            .weight = Rgb(1 / density),
            .pdf = density,
            .shadow_ray = ray_to_surface(from, to_point, length(to_point), normal * interval,
                                         sphere_clearance(point, space) * interval),
            .coordinates = point,
            .cosine = abs(dot(direction, normal)) * interval};
  }

  /// For a unit direction that meets the sphere.
  TWINRAY_HD static float pdf(const ObjectSpace& space, Vec3 from, Vec3 direction) {
    const float center_distance_squared = length_squared(space.point_to_local(from));
    return center_distance_squared > 1 ? pdf_in_cone(space, cone_from(center_distance_squared), direction) : 0;
  }

 private:
  TWINRAY_HD static Cone cone_from(float center_distance_squared) {
    const float sine_squared = 1 / center_distance_squared;
    return {sine_squared / (1 + sqrt(1 - sine_squared))};
  }

  TWINRAY_HD static float pdf_in_cone(const ObjectSpace& space, Cone cone, Vec3 direction) {
    const float scale = 1 / length(space.inverse * direction);
    const Matrix3 scaled{space.inverse.x * scale, space.inverse.y * scale, space.inverse.z * scale};
    return abs(scaled.determinant()) / cone.solid_angle();
  }
};

}  // namespace twinray::kernel
