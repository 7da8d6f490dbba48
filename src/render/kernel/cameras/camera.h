#pragma once

#include "render/kernel/cameras/orthographic.h"
#include "render/kernel/cameras/perspective.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// The kinds of camera. Each has the `name` that scene.json gives it, and these functions:
///
///   ray(camera, pixels)           the pinhole ray, with a unit direction, through a point of the image that is given
///                                 in pixels from the principal point
///   depth_of(camera, offset)      the depth of the point at `offset` from a ray's origin. The clipping planes, the
///                                 plane of focus and the depth AOV all measure by it
///   direction_to(camera, point)   the direction, of any length, in which the camera sees a point
using Projections = KindList<PerspectiveProjection, OrthographicProjection>;

/// An offset from a pixel's centre, in pixels, distributed as the pixel filter is. With this filter importance
/// sampling, every sample has the weight 1 and belongs to one pixel.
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

TWINRAY_HD float depth_of(const Camera& camera, Vec3 offset) {
  return Projections::dispatch(camera.projection, [&](auto kind) { return kind.depth_of(camera, offset); });
}

TWINRAY_HD Vec3 direction_to(const Camera& camera, Vec3 point) {
  return Projections::dispatch(camera.projection, [&](auto kind) { return kind.direction_to(camera, point); });
}

/// The ray through the centre of the lens, and through the point that is `offset` pixels from the centre of a pixel.
TWINRAY_HD Ray pinhole_ray(const Camera& camera, uint32_t pixel, Vec2 offset) {
  const uint32_t row = pixel / camera.width;
  const uint32_t column = pixel - row * camera.width;
  const Vec2 pixels = Vec2(column, row) - camera.principal_point + offset;
  return Projections::dispatch(camera.projection, [&](auto kind) { return kind.ray(camera, pixels); });
}

/// Depth of field: the ray from a point of the lens, given within the unit disk, that meets the pinhole ray where that
/// is in focus.
TWINRAY_HD Ray defocused(const Camera& camera, const Ray& pinhole, Vec2 on_lens) {
  const Vec3 shift = multiply_add(camera.lens_right, on_lens.x, camera.lens_down * on_lens.y);
  const float to_focus = camera.focus_distance / depth_of(camera, pinhole.direction);
  return {pinhole.origin + shift, normalize_or(multiply_add(pinhole.direction, to_focus, -shift), camera.forward)};
}

/// How far a camera ray with this direction runs from the lens to the near plane.
TWINRAY_HD float distance_to_near_plane(const Camera& camera, Vec3 direction) {
  return camera.near_plane / depth_of(camera, direction);
}

/// How far a camera ray with this direction runs from the near plane to the far plane.
TWINRAY_HD float clipped_length(const Camera& camera, Vec3 direction) {
  return camera.clip_depth < infinity ? camera.clip_depth / depth_of(camera, direction) : infinity;
}

/// The part of a camera ray that lies between the near and the far plane.
TWINRAY_HD Ray clipped(const Camera& camera, Ray ray) {
  if (camera.near_plane > 0)
    ray.origin = multiply_add(ray.direction, distance_to_near_plane(camera, ray.direction), ray.origin);
  ray.limit = clipped_length(camera, ray.direction);
  return ray;
}

}  // namespace twinray::kernel
