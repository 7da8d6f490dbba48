#pragma once

#include <string_view>

#include "base/math/portable.h"
#include "render/kernel/data/camera.h"
#include "render/kernel/data/features.h"

namespace twinray::kernel {

/// The image's columns are longitudes about the camera's up axis, and its rows are latitudes.
struct EquirectangularProjection {
  static constexpr std::string_view name = "equirectangular";
  static constexpr KernelFeatures features = KernelFeatures::basic;
  static constexpr bool is_panoramic = true;

  TWINRAY_HD_SHARED static Ray ray(const Camera& camera, Vec2 pixels) {
    const Vec2 turns = pixels * camera.pixel_size() * (inv_pi / 2);
    const auto longitude = portable::sin_cos_turns(turns.x);
    const auto latitude = portable::sin_cos_turns(turns.y);
    const Vec3 local(longitude.sine * latitude.cosine, latitude.sine, longitude.cosine * latitude.cosine);
    return {camera.position, normalize(camera.to_world(local))};
  }

  TWINRAY_HD static ImagePoint project(const Camera& camera, Vec3 local) {
    const Vec2 angles(portable::atan2(local.x, local.z),
                      portable::atan2(local.y, sqrt(square(local.x) + square(local.z))));
    return {angles / camera.pixel_size(), !is_zero(local)};
  }
};

}  // namespace twinray::kernel
