#pragma once

#include "render/kernel/data/camera.h"
#include "render/kernel/data/kind_list.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// All rays are parallel, and start on a flat image.
struct OrthographicProjection {
  static constexpr std::string_view name = "orthographic";
  static constexpr KernelFeatures features = KernelFeatures::basic;

  TWINRAY_HD static Ray ray(const Camera& camera, Vec2 pixels) {
    return {camera.shifted(camera.position, pixels), camera.forward};
  }

  TWINRAY_HD static float depth_of(const Camera& camera, Vec3 offset) { return dot(offset, camera.forward); }
  TWINRAY_HD static Vec3 direction_to(const Camera& camera, Vec3 /*point*/) { return camera.forward; }
};

}  // namespace twinray::kernel
