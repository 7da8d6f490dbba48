#include "render/flatten/camera.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/error.h"
#include "render/kernel/cameras/camera.h"
#include "scene/elements/calibration.h"

namespace twinray {
namespace {

// The scene's projections and the kernel's are matched by name.
static_assert(std::ranges::all_of(names_of(Projection{}),
                                  [](std::string_view name) {
                                    return kernel::Projections::index_named(name) < kernel::Projections::size;
                                  }),
              "add the projection to kernel::Projections");

kernel::PixelFilter flatten_filter(Filter filter) {
  switch (filter) {
    case Filter::tent: return kernel::PixelFilter::tent;
    case Filter::gaussian: return kernel::PixelFilter::gaussian;
    case Filter::box: break;
  }
  return kernel::PixelFilter::box;
}

/// Returns kernel::Camera::widest. It must be below a right angle for a perspective camera, and pi for a fisheye.
float widest_radius(const kernel::Camera& camera, bool is_fisheye) {
  constexpr int steps = 512;
  float widest = 0;
  for (int step = 1; step < steps; ++step) {
    const auto [sine, cosine] = portable::sin_cos_turns(0.25f * static_cast<float>(step) / steps);
    const float radius = is_fisheye ? pi * static_cast<float>(step) / (steps - 1) : sine / cosine;
    const auto [factor, slope] = kernel::RadialDistortion::at(camera, square(radius));
    if (!(factor + 2 * square(radius) * slope > 0)) break;
    widest = radius;
  }
  return widest;
}

kernel::Camera with_distortion(kernel::Camera flat, const Camera& camera) {
  const auto [k1, k2, third, fourth, k3] = camera.distortion;
  const bool is_fisheye = camera.projection == Projection::fisheye;
  if (is_fisheye) {
    flat.radial = {k1, k2, third, fourth};
  } else if (camera.distortion != Distortion{}) {
    flat.projection = kernel::Projections::index_of<kernel::DistortedProjection>();
    flat.radial = {k1, k2, k3, 0};
    flat.tangential = {third, fourth};
  } else {
    return flat;
  }
  flat.widest = widest_radius(flat, is_fisheye);
  return flat;
}

}  // namespace

kernel::Camera flatten_camera(const Camera& camera, const RenderSettings& settings) {
  const View view = view_of(camera, settings.aspect());
  const double aperture = lens_radius_of(camera, settings.aspect());
  const kernel::Camera flat{
      .position = view.position,
      .forward = view.forward,
      .pixel_right = view.right * (2.0 / settings.width),
      .pixel_down = view.up * (-2.0 / settings.height),
      .lens_right = glm::normalize(view.right) * aperture,
      .lens_down = glm::normalize(view.up) * -aperture,
      .principal_point = principal_point(camera, settings.width, settings.height),
      .focus_distance = focus_distance_of(camera),
      .near_plane = camera.near_plane,
      .clip_depth = camera.far_plane ? *camera.far_plane - camera.near_plane : infinity,
      .width = settings.width,
      .height = settings.height,
      .filter = flatten_filter(settings.filter),
      .projection = kernel::Projections::index_named(names_of(Projection{})[static_cast<size_t>(camera.projection)])};
  return with_distortion(flat, camera);
}

bool may_have_blind_pixels(const kernel::Camera& camera) {
  if (camera.projection == kernel::Projections::index_of<kernel::DistortedProjection>()) return true;
  if (camera.projection != kernel::Projections::index_of<kernel::FisheyeProjection>()) return false;

  // A fisheye's distortion is only radial, so the farthest corner of the widest pixel filter decides.
  const Vec2 last(camera.width - 1, camera.height - 1);
  const Vec2 farthest = glm::max(glm::abs(camera.principal_point), glm::abs(last - camera.principal_point)) + 3.0f;
  return kernel::FisheyeProjection::ray(camera, farthest * 1.01f).limit == 0;
}

std::vector<kernel::Camera> flatten_camera_motion(const Camera& camera, const Shutter& shutter,
                                                  const std::function<kernel::Camera(const Camera&)>& flatten) {
  if (!camera.motion || !shutter.blurs()) return {};
  constexpr int segments = 64;
  std::vector<kernel::Camera> keys;
  for (int key = 0; key <= segments; ++key) {
    const Camera posed = camera.at(shutter.at(static_cast<double>(key) / segments));
    if (const auto conflict = posed.find_conflict())
      throw InputError("camera: while the shutter is open, " + conflict->describe());
    keys.push_back(flatten(posed));
  }
  if (std::ranges::adjacent_find(keys, std::not_equal_to()) == keys.end()) keys.clear();
  return keys;
}

}  // namespace twinray
