#pragma once

#include "render/kernel/data/camera.h"
#include "render/kernel/data/kind_list.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// All rays start at one point, and pass through a flat image.
struct PerspectiveProjection {
  static constexpr std::string_view name = "perspective";
  static constexpr KernelFeatures features = KernelFeatures::basic;

  static constexpr bool is_panoramic = false;

  TWINRAY_HD static Ray ray(const Camera& camera, Vec2 pixels) {
    return {camera.position, normalize(camera.shifted(camera.forward, pixels))};
  }

  TWINRAY_HD static ImagePoint project(const Camera& camera, Vec3 local) {
    return {Vec2(local) / local.z / camera.pixel_size(), local.z > 0};
  }
};

}  // namespace twinray::kernel
