#pragma once

#include "render/kernel/data/kind_list.h"
#include "render/kernel/data/light_sample.h"
#include "render/kernel/sampling/warp.h"
#include "render/kernel/shapes/ray_offset.h"
#include "render/kernel/shapes/shape_point.h"
#include "render/kernel/shapes/sphere.h"

namespace twinray::kernel {

/// The solid cylinder of radius 1 around the Y axis, closed by caps at -1 and 1.
struct Cylinder {
  static constexpr std::string_view name = "cylinder";
  static constexpr KernelFeatures features = KernelFeatures::extra_shapes;
  static constexpr bool is_flat = false;

  /// The ray is inside the solid where it is both within the infinite tube and between the planes of the caps.
  TWINRAY_HD static ShapeHits intersect(const Ray& ray) {
    const ShapeHits tube = intersect_tube({ray.origin.x, 0, ray.origin.z}, {ray.direction.x, 0, ray.direction.z});
    ShapeHits slab{-infinity, abs(ray.origin.y) < 1 ? infinity : -infinity};
    if (ray.direction.y != 0) {
      const float to_bottom = (-1 - ray.origin.y) / ray.direction.y;
      const float to_top = (1 - ray.origin.y) / ray.direction.y;
      slab = {min(to_bottom, to_top), max(to_bottom, to_top)};
    }
    const ShapeHits hits{max(tube.front, slab.front), min(tube.back, slab.back)};
    return hits.front < hits.back ? hits : ShapeHits{};
  }

  /// The point is kept away from the rim, so that a ray which starts below one face is also inside the other.
  TWINRAY_HD static ShapePoint project(Vec3 reached, Vec3 /*direction*/, const ObjectSpace& space) {
    const Vec3 uncertainty = uncertainty_in_object({Vec3(1), Vec3(1)}, space) + 8 * unit_roundoff;
    const float radial_uncertainty = uncertainty.x + uncertainty.z;
    const Vec3 outwards = normal(reached);
    if (is_on_cap(reached)) {
      const float shrink = min(max(1 - 3 * radial_uncertainty, 0.0f) / max(radius_of(reached), 0x1p-60f), 1.0f);
      return {{reached.x * shrink, outwards.y, reached.z * shrink}, outwards, uncertainty.y};
    }
    const float highest = max(1 - 3 * uncertainty.y, 0.0f);
    return {{outwards.x, clamp(reached.y, -highest, highest), outwards.z}, outwards, radial_uncertainty};
  }

  TWINRAY_HD static Vec3 normal(Vec3 point) {
    return is_on_cap(point) ? Vec3(0, point.y < 0 ? -1 : 1, 0) : normalize({point.x, 0, point.z});
  }

  /// An image wraps around the side once, with its middle facing +Z. Each cap shows it as a disk does, seen from
  /// outside.
  TWINRAY_HD static Vec2 uv(Vec3 point) {
    if (is_on_cap(point)) return Vec2(point.x, point.y < 0 ? -point.z : point.z) * 0.5f + 0.5f;
    return {fma(portable::atan2(point.x, point.z), inv_pi / 2, 0.5f), (1 - point.y) / 2};
  }

  TWINRAY_HD static PositionDerivatives derivatives(Vec3 point, const Matrix3& to_world) {
    if (is_on_cap(point)) return {to_world * Vec3(2, 0, 0), to_world * Vec3(0, 0, point.y < 0 ? -2 : 2)};
    return {to_world * Vec3(point.z, 0, -point.x) * (2 * pi), to_world * Vec3(0, -2, 0)};
  }

  TWINRAY_HD static Vec3 uniform_point(Vec2 random) { return point_for(random, 1.0f / 3); }
  TWINRAY_HD static PlanarEmitter plane(const ObjectSpace& /*space*/) { return {}; }

  /// Samples by area: it chooses the side or a cap by roughly its area in the world, and then a point uniformly in the
  /// shape's own space.
  TWINRAY_HD static LightSample sample(const PlanarEmitter& /*plane*/, const ObjectSpace& space, Vec3 from, Vec2 random,
                                       bool both_sides) {
    const ShapePoint point = project(point_for(random, chance_of_caps(space)), Vec3(0), space);
    const Vec3 to_point = space.linear * point.position + (space.origin - from);
    return tangent_plane(point, space).sample(from, to_point, point.position, both_sides);
  }

  TWINRAY_HD static float pdf(const PlanarEmitter& /*plane*/, const ObjectSpace& space, const Ray& ray,
                              const EmitterHit& hit) {
    return tangent_plane({hit.coordinates, normal(hit.coordinates), 0}, space).pdf(ray, hit.position);
  }

 private:
  TWINRAY_HD static float radius_of(Vec3 point) { return sqrt(fma(point.x, point.x, square(point.z))); }
  TWINRAY_HD static bool is_on_cap(Vec3 point) { return abs(point.y) >= radius_of(point); }

  /// For a ray in XZ. The discriminant comes from the closest approach, as the sphere's does.
  TWINRAY_HD static ShapeHits intersect_tube(Vec3 origin, Vec3 direction) {
    if (length_squared(direction) > 0x1p-120f) return Sphere::intersect({origin, direction});
    return {-infinity, length_squared(origin) < 1 ? infinity : -infinity};
  }

  TWINRAY_HD static float chance_of_caps(const ObjectSpace& space) {
    const Vec3 x = space.linear * Vec3(1, 0, 0);
    const Vec3 y = space.linear * Vec3(0, 1, 0);
    const Vec3 z = space.linear * Vec3(0, 0, 1);
    const float caps = length(cross(x, z));
    return clamp(caps / (caps + length(cross(x, y)) + length(cross(z, y))), 0x1p-12f, 1 - 0x1p-12f);
  }

  TWINRAY_HD static Vec3 point_for(Vec2 random, float on_caps) {
    if (random.x >= on_caps) {
      const Vec2 around = on_circle(1, random.y);
      return {around.x, fma((random.x - on_caps) / (1 - on_caps), 2 - 0x1p-20f, 0x1p-21f - 1), around.y};
    }
    const float signed_area = 2 * random.x / on_caps - 1;
    const Vec2 on_cap = sample_disk({abs(signed_area) * (1 - 0x1p-20f), random.y});
    return {on_cap.x, signed_area < 0 ? -1 : 1, on_cap.y};
  }

  /// The flat emitter that stands for the surface around a point. Its area is 1 over the density of sample() there.
  TWINRAY_HD static PlanarEmitter tangent_plane(const ShapePoint& point, const ObjectSpace& space) {
    const Vec3 rise = space.normal_to_world(point.normal);
    const float scale = length(rise);
    const float on_caps = chance_of_caps(space);
    const float own_area = point.normal.y != 0 ? 2 * pi / on_caps : 4 * pi / (1 - on_caps);
    return {rise / scale, own_area * abs(space.linear.determinant()) * scale, point.clearance / scale};
  }
};

}  // namespace twinray::kernel
