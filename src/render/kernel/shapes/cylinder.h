#pragma once

#include "render/kernel/shapes/sphere.h"

namespace twinray::kernel {

/// The solid cylinder of radius 1 around the Y axis, closed by caps at -1 and 1.
struct Cylinder {
  static constexpr std::string_view name = "cylinder";
  static constexpr KernelFeatures features = KernelFeatures::extra_shapes;
  static constexpr bool is_flat = false;

  /// The ray is inside the solid where it is both within the infinite tube and between the planes of the caps. The two
  /// hits of a very thin cylinder may round to the same distance.
  TWINRAY_HD static ShapeHits intersect(const Ray& ray) {
    const ShapeHits hits = overlap(within_tube(ray), between_caps(ray));
    return hits.front <= hits.back ? hits : ShapeHits{};
  }

  /// The face follows from which test gave the hit, since the point that the ray reached may be too coarse to tell.
  TWINRAY_HD static ShapePoint locate(const Ray& ray, float t, const ObjectSpace& space) {
    const ShapeHits tube = within_tube(ray);
    const ShapeHits caps = between_caps(ray);
    const ShapeHits hits = overlap(tube, caps);
    const bool is_back = !(hits.front > 0) || abs(t - hits.back) < abs(t - hits.front);
    const Vec3 reached = multiply_add(ray.direction, t, ray.origin);
    if (is_back ? caps.back > tube.back : caps.front < tube.front) return on_side(reached, space);
    return on_cap({reached.x, (ray.direction.y > 0) == is_back ? 1 : -1, reached.z}, space);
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

  /// Each cap has a sixth of the area.
  TWINRAY_HD static Vec3 uniform_point(Vec2 random) {
    const float along = fma(random.x, 3.0f, -1.5f);
    const Vec2 around = on_circle(abs(along) < 1 ? 1 : sqrt(3 - 2 * abs(along)), random.y);
    return {around.x, clamp(along, -1.0f, 1.0f), around.y};
  }

  TWINRAY_HD static PlanarEmitter plane(const ObjectSpace& /*space*/) { return {}; }

  /// Samples only what faces `from`: the nearer cap uniformly, or the side uniformly in height and across its apparent
  /// width.
  TWINRAY_HD static LightSample sample(const PlanarEmitter& /*plane*/, const ObjectSpace& space, Vec3 from, Vec2 random,
                                       bool /*both_sides*/) {
    const Vec3 viewer = space.point_to_local(from);
    const float cap_chance = chance_of_cap(viewer);
    ShapePoint point{};
    if (random.x < cap_chance) {
      const Vec2 on_disk = sample_disk({random.x / cap_chance, random.y});
      point = on_cap({on_disk.x, viewer.y < 0 ? -1 : 1, on_disk.y}, space);
    } else if (const float distance = radius_of(viewer); distance > 1) {
      // Seen along Y, the line of sight passes the axis at `offset`. That is the sine of its angle to the normal.
      const float offset = 2 * random.y - 1;
      const float facing = safe_sqrt(1 - square(offset));
      const float sine = offset / distance;
      const float cosine = safe_sqrt(1 - square(sine));
      const Vec3 towards = Vec3(viewer.x, 0, viewer.z) / distance;
      Vec3 reached = towards * fma(facing, cosine, offset * sine) +
                     Vec3(towards.z, 0, -towards.x) * fma(offset, cosine, -facing * sine);
      reached.y = 2 * (random.x - cap_chance) / (1 - cap_chance) - 1;
      point = on_side(reached, space);
    } else {
      return {};
    }
    const Vec3 to_point = space.linear * point.position + (space.origin - from);
    return tangent_plane(point, viewer, space).sample(from, to_point, point.position, false);
  }

  TWINRAY_HD static float pdf(const PlanarEmitter& /*plane*/, const ObjectSpace& space, const Ray& ray,
                              const EmitterHit& hit) {
    if (dot(ray.direction, hit.normal) > 0) return 0;
    return tangent_plane({hit.coordinates, normal(hit.coordinates), 0}, space.point_to_local(ray.origin), space)
        .pdf(ray, hit.position);
  }

 private:
  TWINRAY_HD static float radius_of(Vec3 point) { return sqrt(fma(point.x, point.x, square(point.z))); }
  TWINRAY_HD static bool is_on_cap(Vec3 point) { return abs(point.y) >= radius_of(point); }
  TWINRAY_HD static ShapeHits overlap(ShapeHits a, ShapeHits b) { return {max(a.front, b.front), min(a.back, b.back)}; }
  TWINRAY_HD static ShapeHits whole_line_if(bool is_inside) { return {-infinity, is_inside ? infinity : -infinity}; }

  /// Seen along Y, the tube is a section of the unit sphere.
  TWINRAY_HD static ShapeHits within_tube(const Ray& ray) {
    const Ray flat{{ray.origin.x, 0, ray.origin.z}, {ray.direction.x, 0, ray.direction.z}};
    return length_squared(flat.direction) > 0x1p-120f ? Sphere::intersect(flat)
                                                      : whole_line_if(length_squared(flat.origin) < 1);
  }

  TWINRAY_HD static ShapeHits between_caps(const Ray& ray) {
    if (ray.direction.y == 0) return whole_line_if(abs(ray.origin.y) < 1);
    const float to_bottom = (-1 - ray.origin.y) / ray.direction.y;
    const float to_top = (1 - ray.origin.y) / ray.direction.y;
    return {min(to_bottom, to_top), max(to_bottom, to_top)};
  }

  /// The rounding errors of a point: `x` across the axis, and `y` along it.
  TWINRAY_HD static Vec2 uncertainty(const ObjectSpace& space) {
    const Vec3 errors = uncertainty_in_object({Vec3(1), Vec3(1)}, space) + 8 * unit_roundoff;
    return {errors.x + errors.z, errors.y};
  }

  // These two keep the point away from the rim, so that a ray which starts below one face is also inside the other.

  TWINRAY_HD static ShapePoint on_cap(Vec3 reached, const ObjectSpace& space) {
    const Vec2 errors = uncertainty(space);
    const float shrink = min(max(1 - 3 * errors.x, 0.0f) / max(radius_of(reached), 0x1p-60f), 1.0f);
    return {{reached.x * shrink, reached.y, reached.z * shrink}, {0, reached.y, 0}, errors.y};
  }

  TWINRAY_HD static ShapePoint on_side(Vec3 reached, const ObjectSpace& space) {
    const Vec2 errors = uncertainty(space);
    const Vec3 outwards = normalize_or({reached.x, 0, reached.z}, {0, 0, 1});
    const float highest = max(1 - 3 * errors.y, 0.0f);
    return {{outwards.x, clamp(reached.y, -highest, highest), outwards.z}, outwards, errors.x};
  }

  /// It goes by the projected areas of the cap and the side, but neglects neither if it is visible.
  TWINRAY_HD static float chance_of_cap(Vec3 viewer) {
    const float cap = pi * (abs(viewer.y) - 1);
    const float side = 4 * (radius_of(viewer) - 1);
    if (!(cap > 0)) return 0;
    return side > 0 ? clamp(cap / (cap + side), 0.02f, 0.98f) : 1;
  }

  /// The flat emitter that stands for the surface around a point. Its area is 1 over the density of sample() there, or
  /// 0 if sample() never gives that point.
  TWINRAY_HD static PlanarEmitter tangent_plane(const ShapePoint& point, Vec3 viewer, const ObjectSpace& space) {
    const float cap_chance = chance_of_cap(viewer);
    float own_area = cap_chance > 0 ? pi / cap_chance : 0;
    if (point.normal.y == 0) {
      const Vec3 to_viewer = Vec3(viewer.x, 0, viewer.z) - point.normal;
      const float distance = length(to_viewer);
      const float facing = dot(to_viewer, point.normal) / distance;
      own_area =
          facing > 0x1p-20f && cap_chance < 1 ? 4 * distance / (facing * (distance + facing) * (1 - cap_chance)) : 0;
    }
    const Vec3 rise = space.normal_to_world(point.normal);
    const float scale = length(rise);
    return {rise / scale, own_area * abs(space.linear.determinant()) * scale, point.clearance / scale};
  }
};

}  // namespace twinray::kernel
