#pragma once

#include "base/math/portable.h"
#include "render/kernel/cameras/distorted.h"

namespace twinray::kernel {

/// A ray's angle from the axis is its pixel's distance from the principal point. With distortion this is the model of
/// Kannala and Brandt, as OpenCV's fisheye module has it.
struct FisheyeProjection {
  static constexpr std::string_view name = "fisheye";
  static constexpr KernelFeatures features = KernelFeatures::basic;
  static constexpr bool is_panoramic = true;

  TWINRAY_HD_SHARED static Ray ray(const Camera& camera, Vec2 pixels) {
    const Vec2 point = pixels * camera.pixel_size();
    const float target = sqrt(square(point.x) + square(point.y));
    if (target == 0) return {camera.position, camera.forward};

    float angle = min(target, camera.widest / 2);
    for (uint32_t step = 0; step < most_undistortion_steps; ++step) {
      const auto [factor, slope] = RadialDistortion::at(camera, square(angle));
      const float error = angle * factor - target;
      const float next = angle - error / (factor + 2 * square(angle) * slope);
      if (abs(error) <= undistortion_tolerance * target) {
        const auto [sine, cosine] = portable::sin_cos_turns(next * (inv_pi / 2));
        return {camera.position, normalize(camera.to_world({point * (sine / target), cosine}))};
      }
      angle = next > 0 && next <= camera.widest ? next : (angle + (next > 0 ? camera.widest : 0)) / 2;
    }
    return camera.blind_ray();
  }

  TWINRAY_HD static ImagePoint project(const Camera& camera, Vec3 local) {
    const float sideways = sqrt(square(local.x) + square(local.y));
    if (sideways == 0) return {Vec2(0), local.z > 0};
    const float angle = portable::atan2(sideways, local.z);
    const float radius = angle * RadialDistortion::at(camera, square(angle)).factor;
    return {Vec2(local) * (radius / sideways) / camera.pixel_size(), angle <= camera.widest};
  }
};

}  // namespace twinray::kernel
