#pragma once

#include "render/kernel/geometry/ray.h"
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

/// A pinhole and the image behind it.
struct Camera {
  Vec3 position;
  Vec3 forward;
  Vec3 pixel_right, pixel_down;  ///< One pixel's step, at unit distance.
  uint32_t width, height;
  PixelFilter filter;

  TWINRAY_HD uint32_t pixel_count() const { return width * height; }

  /// Through a point that is `offset` pixels from the centre of a pixel. The direction is a unit vector.
  TWINRAY_HD Ray ray_through(uint32_t pixel, Vec2 offset) const {
    const uint32_t row = pixel / width;
    const uint32_t column = pixel - row * width;
    const Vec2 from_center = Vec2(column, row) - Vec2(width - 1, height - 1) * 0.5f + offset;
    return {position,
            normalize(multiply_add(pixel_right, from_center.x, multiply_add(pixel_down, from_center.y, forward)))};
  }

  bool operator==(const Camera&) const = default;
};

}  // namespace twinray::kernel
