#include "render/flatten/camera_media.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "render/kernel/cameras/camera.h"
#include "render/kernel/media/medium_iterator.h"

namespace twinray {
namespace {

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
