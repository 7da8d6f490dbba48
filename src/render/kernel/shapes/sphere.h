#pragma once

#include "render/kernel/data/kind_list.h"
#include "render/kernel/data/light_sample.h"
#include "render/kernel/sampling/frame.h"
#include "render/kernel/sampling/warp.h"
#include "render/kernel/shapes/ray_offset.h"
#include "render/kernel/shapes/shape_point.h"

namespace twinray::kernel {

/// The sphere of radius 1 around the origin.
struct Sphere {
  static constexpr std::string_view name = "sphere";
  static constexpr KernelFeatures features = KernelFeatures::basic;
  static constexpr bool is_flat = false;

  /// The discriminant comes from the ray's closest approach, which stays accurate far away (Haines, Günther and
  /// Akenine-Möller, Ray Tracing Gems, 2019).
  TWINRAY_HD static ShapeHits intersect(const Ray& ray) {
    const float speed_squared = length_squared(ray.direction);
    const float approach = -dot(ray.origin, ray.direction);
    const float depth_squared = 1 - length_squared(multiply_add(ray.direction, approach / speed_squared, ray.origin));
    if (!(depth_squared > 0)) return {};

    const float root = sqrt(speed_squared * depth_squared);
    const float sum_without_cancellation = approach > 0 ? approach + root : approach - root;
    const float smaller = (length_squared(ray.origin) - 1) / sum_without_cancellation;
    const float larger = sum_without_cancellation / speed_squared;
    return approach > 0 ? ShapeHits{smaller, larger} : ShapeHits{larger, smaller};
  }

  TWINRAY_HD static ShapePoint locate(const Ray& ray, float t, const ObjectSpace& space) {
    const Vec3 reached = multiply_add(ray.direction, t, ray.origin);
    // Rounding can put the point at the very centre of a sphere that is seen from millions of radii away.
    const Vec3 point = normalize(is_zero(reached) ? -ray.direction : reached);
    return {point, point, clearance(point, space)};
  }

  TWINRAY_HD static Vec3 normal(Vec3 point) { return point; }

  /// Longitude and latitude: the middle of the image faces +Z, and its top is +Y.
  TWINRAY_HD static Vec2 uv(Vec3 point) {
    const float from_axis = sqrt(fma(point.x, point.x, square(point.z)));
    return {fma(portable::atan2(point.x, point.z), inv_pi / 2, 0.5f), portable::atan2(from_axis, point.y) * inv_pi};
  }

  TWINRAY_HD static PositionDerivatives derivatives(Vec3 point, const Matrix3& to_world) {
    const Vec3 east(point.z, 0, -point.x);
    return {to_world * east * (2 * pi), to_world * cross(normalize(east), point) * pi};
  }

  TWINRAY_HD static Vec3 uniform_point(Vec2 random) { return Cone{2}.sample(random); }
  TWINRAY_HD static PlanarEmitter plane(const ObjectSpace& /*space*/) { return {}; }

  /// Samples the cone that the sphere subtends in its own space, uniformly. That serves for ellipsoids too: a linear
  /// map L takes the solid angle around a unit direction d to |det L| / |L d|^3 times as much.
  TWINRAY_HD static LightSample sample(const PlanarEmitter& /*plane*/, const ObjectSpace& space, Vec3 from, Vec2 random,
                                       bool /*both_sides*/) {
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
    const float scale = 1 / length(normal);
    return {
        .direction = direction,
        .weight = Rgb(1 / density),
        .pdf = density,
        .shadow_ray = ray_to_surface(from, to_point, length(to_point), normal * scale, clearance(point, space) * scale),
        .coordinates = point,
        .cosine = abs(dot(direction, normal)) * scale};
  }

  TWINRAY_HD static float pdf(const PlanarEmitter& /*plane*/, const ObjectSpace& space, const Ray& ray,
                              const EmitterHit& hit) {
    if (dot(ray.direction, hit.normal) > 0)
      return 0;  // Only the near side is sampled, even if rays can see through it.
    const float center_distance_squared = length_squared(space.point_to_local(ray.origin));
    return center_distance_squared > 1 ? pdf_in_cone(space, cone_from(center_distance_squared), ray.direction) : 0;
  }

 private:
  TWINRAY_HD static float clearance(Vec3 point, const ObjectSpace& space) {
    return dot(abs(point), uncertainty_in_object({point, point}, space)) + 8 * unit_roundoff;
  }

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
