#include "render/cpu/picking.h"

#include "render/kernel/accel/alpha_test.h"

namespace twinray {

std::optional<PickResult> pick(const kernel::SceneView& scene, Vec2 point) {
  const Vec2 from_first_pixel = point * Vec2(scene.camera.width, scene.camera.height) - 0.5f;
  const kernel::Ray ray = pinhole_ray(scene.camera, 0, from_first_pixel);
  const auto hit = kernel::cast<kernel::Query::closest_hit>(scene, clipped(scene.camera, ray),
                                                            kernel::AlphaTest<>{kernel::deterministic_key});
  if (!hit || ray.limit == 0) return std::nullopt;
  const float distance = distance_to_near_plane(scene.camera, ray.direction) + hit.t;
  return PickResult{scene.objects[scene.object_of(hit)].id, distance, ray.origin + distance * ray.direction};
}

}  // namespace twinray
