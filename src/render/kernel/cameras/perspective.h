#pragma once

#include "render/kernel/data/camera.h"
#include "render/kernel/data/kind_list.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// All rays start at one point, and pass through a flat image.
struct PerspectiveProjection {
  static constexpr std::string_view name = "perspective";
  static constexpr KernelFeatures features = KernelFeatures::basic;

  TWINRAY_HD static Ray ray(const Camera& camera, Vec2 pixels) {
    return {camera.position, normalize(camera.shifted(camera.forward, pixels))};
  }

  TWINRAY_HD static float depth_of(const Camera& camera, Vec3 offset) { return dot(offset, camera.forward); }
  TWINRAY_HD static Vec3 direction_to(const Camera& camera, Vec3 point) { return point - camera.position; }
};

}  // namespace twinray::kernel
