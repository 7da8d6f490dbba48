#pragma once

#include "render/kernel/cameras/distorted.h"
#include "render/kernel/cameras/equirectangular.h"
#include "render/kernel/cameras/fisheye.h"
#include "render/kernel/cameras/orthographic.h"
#include "render/kernel/cameras/perspective.h"
#include "render/kernel/sampling/frame.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// The kinds of camera. Each has the `name` that scene.json gives it, and these members:
///
///   is_panoramic              whether it can see sideways, so that depths are distances from the camera, and are not
///                             measured along its axis
///   ray(camera, pixels)       the pinhole ray, with a unit direction, through a point of the image that is given in
///                             pixels from the principal point; or the camera's blind_ray()
///   project(camera, local)    the inverse of that, for a point in the camera's axes
using Projections = KindList<PerspectiveProjection, OrthographicProjection, DistortedProjection, FisheyeProjection,
                             EquirectangularProjection>;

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

TWINRAY_HD bool is_panoramic(const Camera& camera) {
  return Projections::dispatch(camera.projection, [](auto kind) { return kind.is_panoramic; });
}

/// The depth of the point at `offset` from a ray's origin, as the depth AOV gives it.
TWINRAY_HD float depth_of(const Camera& camera, Vec3 offset) {
  return is_panoramic(camera) ? length(offset) : dot(offset, camera.forward);
}

/// The depth that a ray with this unit direction gains in a unit of its length. The clipping planes and the plane of
/// focus lie at depths.
TWINRAY_HD float depth_along(const Camera& camera, Vec3 direction) {
  return is_panoramic(camera) ? 1 : dot(direction, camera.forward);
}

/// The direction, of any length, in which the camera sees a point.
TWINRAY_HD Vec3 direction_to(const Camera& camera, Vec3 point) {
  return camera.projection == Projections::index_of<OrthographicProjection>() ? camera.forward
                                                                              : point - camera.position;
}

/// Where the camera sees a point, in pixels from the centre of its first pixel. That may lie outside the image.
TWINRAY_HD ImagePoint project(const Camera& camera, Vec3 point) {
  const Vec3 local = camera.to_local(point - camera.position);
  const ImagePoint seen =
      Projections::dispatch(camera.projection, [&](auto kind) { return kind.project(camera, local); });
  return {seen.pixels + camera.principal_point, seen.exists};
}

/// The ray through the centre of the lens, and through a point that is given in pixels from the principal point.
TWINRAY_HD Ray ray_through(const Camera& camera, Vec2 pixels) {
  return Projections::dispatch(camera.projection, [&](auto kind) { return kind.ray(camera, pixels); });
}

/// The ray through the centre of the lens, and through the point that is `offset` pixels from the centre of a pixel.
TWINRAY_HD Ray pinhole_ray(const Camera& camera, uint32_t pixel, Vec2 offset) {
  const uint32_t row = pixel / camera.width;
  const uint32_t column = pixel - row * camera.width;
  return ray_through(camera, Vec2(column, row) - camera.principal_point + offset);
}

/// Depth of field: the ray from a point of the lens, given within the unit disk, that meets the pinhole ray where that
/// is in focus.
TWINRAY_HD Ray defocused(const Camera& camera, const Ray& pinhole, Vec2 on_lens) {
  const Vec3 shift = is_panoramic(camera) ? Frame(pinhole.direction).to_world({on_lens * length(camera.lens_right), 0})
                                          : multiply_add(camera.lens_right, on_lens.x, camera.lens_down * on_lens.y);
  const float to_focus = camera.focus_distance / depth_along(camera, pinhole.direction);
  return {pinhole.origin + shift, normalize_or(multiply_add(pinhole.direction, to_focus, -shift), camera.forward)};
}

/// How far a camera ray with this direction runs from the lens to the near plane.
TWINRAY_HD float distance_to_near_plane(const Camera& camera, Vec3 direction) {
  return camera.near_plane / depth_along(camera, direction);
}

/// How far a camera ray with this direction runs from the near plane to the far plane.
TWINRAY_HD float clipped_length(const Camera& camera, Vec3 direction) {
  return camera.clip_depth < infinity ? camera.clip_depth / depth_along(camera, direction) : infinity;
}

/// The part of a camera ray that lies between the near and the far plane.
TWINRAY_HD Ray clipped(const Camera& camera, Ray ray) {
  if (camera.near_plane > 0)
    ray.origin = multiply_add(ray.direction, distance_to_near_plane(camera, ray.direction), ray.origin);
  ray.limit = clipped_length(camera, ray.direction);
  return ray;
}

}  // namespace twinray::kernel
