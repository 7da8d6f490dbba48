#pragma once

#include "render/kernel/data/kind_list.h"
#include "render/kernel/data/light_sample.h"
#include "render/kernel/sampling/warp.h"
#include "render/kernel/shapes/ray_offset.h"
#include "render/kernel/shapes/shape_point.h"

namespace twinray::kernel {

/// The disk of radius 1 around the origin. It lies in XZ and faces +Y.
struct Disk {
  static constexpr std::string_view name = "disk";
  static constexpr KernelFeatures features = KernelFeatures::basic;
  static constexpr bool is_flat = true;

  TWINRAY_HD static ShapeHits intersect(const Ray& ray) {
    const float t = -ray.origin.y / ray.direction.y;
    const Vec3 point = multiply_add(ray.direction, t, ray.origin);
    if (!(fma(point.x, point.x, square(point.z)) <= 1)) return {};
    return ray.direction.y > 0 ? ShapeHits{.back = t} : ShapeHits{.front = t};
  }

  TWINRAY_HD static ShapePoint locate(const Ray& ray, float t, const ObjectSpace& space) {
    const Vec3 reached = multiply_add(ray.direction, t, ray.origin);
    return {{clamp(reached.x, -1.0f, 1.0f), 0, clamp(reached.z, -1.0f, 1.0f)}, {0, 1, 0}, clearance(space)};
  }

  TWINRAY_HD static Vec3 normal(Vec3 /*point*/) { return {0, 1, 0}; }
  TWINRAY_HD static Vec2 uv(Vec3 point) { return Vec2(point.x, point.z) * 0.5f + 0.5f; }

  TWINRAY_HD static PositionDerivatives derivatives(Vec3 /*point*/, const Matrix3& to_world) {
    return {to_world * Vec3(2, 0, 0), to_world * Vec3(0, 0, 2)};
  }

  TWINRAY_HD static Vec3 uniform_point(Vec2 random) {
    const Vec2 point = sample_disk(random);
    return {point.x, 0, point.y};
  }

  TWINRAY_HD static PlanarEmitter plane(const ObjectSpace& space) {
    const Vec3 rise = space.normal_to_world({0, 1, 0});
    const Vec3 area_normal = cross(space.linear * Vec3(1, 0, 0), space.linear * Vec3(0, 0, 1));
    return {normalize(rise), pi * length(area_normal), clearance(space) / length(rise)};
  }

  TWINRAY_HD static LightSample sample(const PlanarEmitter& plane, const ObjectSpace& space, Vec3 from, Vec2 random,
                                       bool both_sides) {
    const Vec3 point = uniform_point(random);
    return plane.sample(from, space.linear * point + (space.origin - from), point, both_sides);
  }

  TWINRAY_HD static float pdf(const PlanarEmitter& plane, const ObjectSpace& /*space*/, const Ray& ray,
                              const EmitterHit& hit) {
    return plane.pdf(ray, hit.position);
  }

 private:
  TWINRAY_HD static float clearance(const ObjectSpace& space) {
    return uncertainty_in_object({{1, 0, 1}, {1, 0, 1}}, space).y + 0x1p-40f;
  }
};

}  // namespace twinray::kernel
