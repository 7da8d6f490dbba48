#include "render/cpu/silhouette.h"

#include <tbb/parallel_for.h>
#include <glm/common.hpp>

#include "render/kernel/accel/alpha_test.h"

namespace twinray {
namespace {

struct OnlyWanted : kernel::AlphaTest<> {
  const std::vector<bool>* is_wanted;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): traversal knows the filter's type.
  bool operator()(const kernel::SceneView& scene, const kernel::Hit& hit, const kernel::Contact& contact) const {
    return (*is_wanted)[scene.objects[scene.object_of(hit)].id] &&
           material_of(scene, hit).precedence != kernel::Precedence::null_surface &&
           AlphaTest::operator()(scene, hit, contact);
  }
};

/// Returns the empty silhouette whose rectangle holds the image of a box.
Silhouette rectangle_around(const kernel::Camera& camera, const Bounds& bounds) {
  const Vec2 image(camera.width, camera.height);
  Vec2 lower(infinity);
  Vec2 upper(-infinity);
  int corners_in_front = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const kernel::ImagePoint seen =
        project(camera, bounds.lower + bounds.size() * Vec3(corner & 1, corner >> 1 & 1, corner >> 2));
    corners_in_front += seen.exists ? 1 : 0;
    lower = glm::min(lower, seen.exists ? seen.pixels - 2.0f : -image);
    upper = glm::max(upper, seen.exists ? seen.pixels + 3.0f : 2.0f * image);
  }
  if (corners_in_front == 0) return {};
  const glm::ivec2 first = glm::clamp(lower, -image, 2.0f * image);
  return {first, glm::ivec2(glm::clamp(upper, -image, 2.0f * image)) - first};
}

}  // namespace

Silhouette find_silhouette(const kernel::SceneView& scene, const std::vector<bool>& is_wanted, const Bounds& bounds) {
  if (bounds.is_empty()) return {};
  const kernel::Camera& camera = scene.camera;
  Silhouette silhouette = rectangle_around(camera, bounds);
  const glm::ivec2 size = silhouette.size;
  silhouette.is_covered.resize(static_cast<size_t>(size.x) * size.y);
  tbb::parallel_for(0, size.y, [&](int row) {
    for (int column = 0; column < size.x; ++column) {
      const Vec2 pixels = Vec2(silhouette.corner + glm::ivec2(column, row)) - camera.principal_point;
      const kernel::Ray ray = clipped(camera, ray_through(camera, pixels));
      const OnlyWanted filter{{kernel::deterministic_key}, &is_wanted};
      silhouette.is_covered[static_cast<size_t>(row) * size.x + column] =
          kernel::cast<kernel::Query::any_hit>(scene, ray, filter) ? 1 : 0;
    }
  });
  return silhouette;
}

}  // namespace twinray
