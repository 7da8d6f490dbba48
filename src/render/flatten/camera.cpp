#include "render/flatten/camera.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/error.h"
#include "render/kernel/media/medium_iterator.h"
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

/// A hit filter that accepts only the boundaries of volumes that lie beyond the previous hit.
struct VolumeBoundariesAfter : kernel::HitsAfter<> {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): traversal knows the filter's type.
  bool operator()(const kernel::SceneView& scene, const kernel::Hit& hit, const kernel::Contact& contact) const {
    return volume_of(scene, hit) != 0 && HitsAfter::operator()(scene, hit, contact);
  }
};

/// Returns the volumes that a ray leaves without having entered them, innermost first. They enclose its origin.
std::vector<uint32_t> volumes_left_by(const kernel::SceneView& scene, const kernel::Ray& ray) {
  std::vector<uint32_t> entered;
  std::vector<uint32_t> left;
  for (VolumeBoundariesAfter filter{}; const auto hit = kernel::cast<kernel::Query::closest_hit>(scene, ray, filter);) {
    const uint32_t volume = volume_of(scene, hit);
    if (hits_front(scene, ray, hit, filter.time)) {
      entered.push_back(volume);
    } else if (const auto entry = std::ranges::find(entered, volume); entry != entered.end()) {
      entered.erase(entry);
    } else {
      left.push_back(volume);
    }
    filter.t = hit.t;
    filter.rank = rank_of(scene, hit);
  }
  return left;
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

kernel::MediumStack find_camera_media(const kernel::SceneView& scene) {
  // A volume counts only if rays in two opposite directions both leave it, since a sheet of glass that is not closed
  // can look like an enclosure to one ray.
  const kernel::Camera& camera = scene.camera;
  const Vec3 oblique(0.27f, 0.89f, 0.37f);
  std::vector<uint32_t> volumes = volumes_left_by(scene, {camera.position, oblique});
  const auto keep_enclosing = [&](Vec3 point) {
    const std::vector<uint32_t> enclosing = volumes_left_by(scene, {point, -oblique});
    std::erase_if(volumes, [&](uint32_t volume) { return std::ranges::find(enclosing, volume) == enclosing.end(); });
  };
  keep_enclosing(camera.position);
  for (const uint32_t corner : {0U, camera.width - 1, camera.pixel_count() - camera.width, camera.pixel_count() - 1}) {
    if (const Vec3 origin = pinhole_ray(camera, corner, Vec2(0)).origin; origin != camera.position)
      keep_enclosing(origin);
  }

  kernel::MediumStack medium_stack;
  for (const auto volume : std::views::reverse(volumes)) medium_stack = medium_stack.crossed(volume, true);
  return medium_stack;
}

}  // namespace twinray
