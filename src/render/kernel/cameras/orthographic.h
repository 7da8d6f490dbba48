#pragma once

#include "render/kernel/data/camera.h"
#include "render/kernel/data/kind_list.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// All rays are parallel, and start on a flat image.
struct OrthographicProjection {
  static constexpr std::string_view name = "orthographic";
  static constexpr KernelFeatures features = KernelFeatures::basic;

  static constexpr bool is_panoramic = false;

  TWINRAY_HD static Ray ray(const Camera& camera, Vec2 pixels) {
    return {camera.shifted(camera.position, pixels), camera.forward};
  }

  TWINRAY_HD static ImagePoint project(const Camera& camera, Vec3 local) {
    return {Vec2(local) / camera.pixel_size(), true};
  }
};

}  // namespace twinray::kernel
