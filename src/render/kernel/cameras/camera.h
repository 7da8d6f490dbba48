#pragma once

#include "render/kernel/data/ray.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

enum class PixelFilter : uint32_t { box, tent, gaussian };

/// An offset from a pixel's centre, in pixels, distributed as the filter is. Every sample then has the weight 1 and
/// belongs to one pixel.
TWINRAY_HD Vec2 sample_filter(PixelFilter filter, Vec2 random) {
  if (filter == PixelFilter::box) return random - 0.5f;
  if (filter == PixelFilter::tent) {
    const auto tent = [](float u) { return u < 0.5f ? sqrt(2 * u) - 1 : 1 - sqrt(2 - 2 * u); };
    return {tent(random.x), tent(random.y)};
  }
  constexpr float sigma = 0.5f;
  constexpr float mass_within_four_sigma = 0.99966454f;  // 1 - exp(-8)
  return on_circle(sigma * safe_sqrt(-2 * portable::log(fma(-mass_within_four_sigma, random.x, 1.0f))), random.y);
}

/// A lens and the image behind it.
struct Camera {
  Vec3 position;
  Vec3 forward;
  Vec3 pixel_right, pixel_down;  ///< One pixel's step: at unit distance, or in the world if it is orthographic.
  Vec3 lens_right, lens_down;    ///< Radii of the lens. Zero for a pinhole.
  Vec2 principal_point;          ///< Where `forward` meets the image, in pixels from the centre of the first.
  float focus_distance;
  float near_plane;
  float clip_depth;  ///< From the near plane to the far plane. It may be infinite.
  uint32_t width, height;
  PixelFilter filter;
  bool is_orthographic;

  TWINRAY_HD uint32_t pixel_count() const { return width * height; }
  TWINRAY_HD bool has_lens() const { return !is_zero(lens_right); }

  /// Through the centre of the lens and a point that is `offset` pixels from the centre of a pixel. The direction is a
  /// unit vector.
  TWINRAY_HD Ray ray_through(uint32_t pixel, Vec2 offset) const {
    const uint32_t row = pixel / width;
    const uint32_t column = pixel - row * width;
    const Vec2 from_center = Vec2(column, row) - principal_point + offset;
    const auto shifted = [&](Vec3 center) {
      return multiply_add(pixel_right, from_center.x, multiply_add(pixel_down, from_center.y, center));
    };
    return is_orthographic ? Ray{shifted(position), forward} : Ray{position, normalize(shifted(forward))};
  }

  /// The ray from another point of the lens, given within the unit disk, that meets this one where it is in focus.
  TWINRAY_HD Ray defocused(const Ray& central, Vec2 on_lens) const {
    const Vec3 shift = multiply_add(lens_right, on_lens.x, lens_down * on_lens.y);
    const float to_focus = focus_distance / dot(central.direction, forward);
    return {central.origin + shift, normalize_or(multiply_add(central.direction, to_focus, -shift), forward)};
  }

  /// Along one of the camera's rays.
  TWINRAY_HD float distance_to_near_plane(const Ray& ray) const { return near_plane / dot(ray.direction, forward); }

  /// The part of one of the camera's rays that lies between the near and the far plane.
  TWINRAY_HD Ray clipped(Ray ray) const {
    if (near_plane > 0) ray.origin = multiply_add(ray.direction, distance_to_near_plane(ray), ray.origin);
    if (clip_depth < infinity) ray.limit = clip_depth / dot(ray.direction, forward);
    return ray;
  }

  bool operator==(const Camera&) const = default;
};

}  // namespace twinray::kernel
