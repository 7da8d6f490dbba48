#pragma once

#include "render/kernel/lights/lamp.h"

namespace twinray::kernel {

/// A parallelogram, or the ellipse within it, that shines from one side. It is sampled uniformly over the part of its
/// area whose beam can reach the point.
struct AreaLamp {
  static constexpr std::string_view name = "area";
  static constexpr KernelFeatures features = KernelFeatures::lamps;
  static constexpr bool is_infinite = false;

  Vec3 center;
  Vec3 half_width, half_height;
  Vec3 normal;
  Rgb radiance;  ///< Along the normal.
  /// The cotangent of half the spread. The radiance falls with the tangent of the angle to the normal, as it does
  /// behind the grid of a softbox, and is 0 where that times this is 1.
  float narrowness;
  uint32_t is_disk;

  static KernelFeatures features_in_use() { return features; }

  template <KernelFeatures compiled>
  TWINRAY_HD LightSample sample(const SceneView& /*scene*/, const LightQuery<compiled>& query) const {
    const Window window = window_for(query.from);
    const Vec2 local = window.is_whole_disk ? sample_disk(query.random) : window.lower + window.size * query.random;
    if (!(window.area > 0) || !contains(local)) return {};
    const Vec3 to_point = multiply_add(half_width, local.x, multiply_add(half_height, local.y, center - query.from));
    const float distance = length(to_point);
    const Vec3 direction = to_point * (1 / distance);
    const float solid_angle = -dot(direction, normal) * window.area / square(distance);
    const Rgb emitted = radiance_against(direction);
    if (!(solid_angle > 0) || is_zero(emitted)) return {};
    return {direction, emitted * solid_angle, 1 / solid_angle, {query.from, to_point, just_before_lamp}};
  }

  TWINRAY_HD LampHit intersect(const SceneView& /*scene*/, const Ray& ray) const {
    const float cosine = -dot(ray.direction, normal);
    const float distance = dot(ray.origin - center, normal) / cosine;
    if (!(cosine > 0 && distance > 0)) return {};
    const Vec3 offset = multiply_add(ray.direction, distance, ray.origin - center);
    const auto [across_width, across_height, quarter_area] = dual_axes();
    if (!contains({dot(offset, across_width), dot(offset, across_height)})) return {};
    const float area = window_for(ray.origin).area;
    return {distance, radiance_against(ray.direction), area > 0 ? square(distance) / (cosine * area) : 0};
  }

  TWINRAY_HD void move(const SceneView& scene, uint32_t track, MotionTime time) {
    const ObjectSpace space = space_at(scene, track, time);
    center = space.origin;
    half_width = space.linear * half_width;
    half_height = space.linear * half_height;
    normal = normalize_or(space.normal_to_world(normal), Vec3(0));
  }

 private:
  /// The dot products of an offset from the centre with these axes give its coordinates, which run from -1 to 1.
  struct DualAxes {
    Vec3 across_width, across_height;
    float quarter_area;
  };

  /// The rectangle of coordinates that is sampled.
  struct Window {
    Vec2 lower, size;
    float area;
    bool is_whole_disk;
  };

  TWINRAY_HD DualAxes dual_axes() const {
    const float signed_area = dot(cross(half_width, half_height), normal);
    return {cross(half_height, normal) / signed_area, cross(normal, half_width) / signed_area, abs(signed_area)};
  }

  TWINRAY_HD bool contains(Vec2 local) const {
    return is_disk != 0 ? square(local.x) + square(local.y) <= 1 : abs(local.x) <= 1 && abs(local.y) <= 1;
  }

  TWINRAY_HD Window window_for(Vec3 point) const {
    const auto [across_width, across_height, quarter_area] = dual_axes();
    Window window{Vec2(-1), Vec2(2)};
    if (narrowness > 0) {
      const Vec3 offset = point - center;
      const Vec2 foot(dot(offset, across_width), dot(offset, across_height));
      const Vec2 reach = Vec2(length(across_width), length(across_height)) * (dot(offset, normal) / narrowness);
      for (int axis = 0; axis < 2; ++axis) {
        window.lower[axis] = max(foot[axis] - reach[axis], -1.0f);
        window.size[axis] = max(min(foot[axis] + reach[axis], 1.0f) - window.lower[axis], 0.0f);
      }
    }
    window.is_whole_disk = is_disk != 0 && window.size.x * window.size.y > pi;
    window.area = quarter_area * (window.is_whole_disk ? pi : window.size.x * window.size.y);
    return window;
  }

  /// The radiance that a ray with this direction finds.
  TWINRAY_HD Rgb radiance_against(Vec3 direction) const {
    const float tangent = length(cross(direction, normal)) / -dot(direction, normal);
    return narrowness > 0 ? radiance * max(1 - tangent * narrowness, 0.0f) : radiance;
  }
};

}  // namespace twinray::kernel
