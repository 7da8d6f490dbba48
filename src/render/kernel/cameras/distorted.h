#pragma once

#include <string_view>

#include "render/kernel/data/camera.h"
#include "render/kernel/data/features.h"

namespace twinray::kernel {

/// The factor 1 + k1 r^2 + k2 r^4 + ... by which radial distortion scales a radius r, and its derivative by r^2.
struct RadialDistortion {
  float factor, slope;

  TWINRAY_HD static RadialDistortion at(const Camera& camera, float r2) {
    const Vec4 k = camera.radial;
    return {fma(r2, fma(r2, fma(r2, fma(r2, k.w, k.z), k.y), k.x), 1.0f),
            fma(r2, fma(r2, fma(r2, 4 * k.w, 3 * k.z), 2 * k.y), k.x)};
  }
};

/// A distortion is inverted by at most this many steps of Newton's method, until the error is this small a fraction.
inline constexpr uint32_t most_undistortion_steps = 32;
inline constexpr float undistortion_tolerance = 2e-6f;

/// A perspective camera whose lens distorts the image by Brown and Conrady's model, as OpenCV has it.
struct DistortedProjection {
  static constexpr std::string_view name = "distorted perspective";
  static constexpr KernelFeatures features = KernelFeatures::basic;
  static constexpr bool is_panoramic = false;

  TWINRAY_HD_SHARED static Ray ray(const Camera& camera, Vec2 pixels) {
    const Vec2 target = pixels * camera.pixel_size();
    const auto [p1, p2] = std::pair(camera.tangential.x, camera.tangential.y);
    const auto radius_of = [](Vec2 point) { return sqrt(square(point.x) + square(point.y)); };

    Vec2 point = target * min(1.0f, camera.widest / 2 / max(radius_of(target), 0x1p-60f));
    for (uint32_t step = 0; step < most_undistortion_steps; ++step) {
      const float x = point.x;
      const float y = point.y;
      const auto [factor, slope] = RadialDistortion::at(camera, x * x + y * y);
      const Vec2 error = distorted(camera, point) - target;

      // The Jacobian is symmetric.
      const float xx = factor + 2 * x * x * slope + 2 * p1 * y + 6 * p2 * x;
      const float yy = factor + 2 * y * y * slope + 6 * p1 * y + 2 * p2 * x;
      const float xy = 2 * (x * y * slope + p1 * x + p2 * y);
      const float determinant = xx * yy - xy * xy;
      if (!(determinant > 0)) break;
      const Vec2 next = point - Vec2(yy * error.x - xy * error.y, xx * error.y - xy * error.x) / determinant;
      const float radius = radius_of(next);
      if (radius_of(error) <= undistortion_tolerance * radius_of(target))
        return {camera.position, normalize(camera.to_world({next, 1}))};
      point = radius <= camera.widest ? next : (point + next * (camera.widest / radius)) / 2.0f;
    }
    return camera.blind_ray();
  }

  TWINRAY_HD static ImagePoint project(const Camera& camera, Vec3 local) {
    const Vec2 point = Vec2(local) / local.z;
    return {distorted(camera, point) / camera.pixel_size(),
            local.z > 0 && square(point.x) + square(point.y) <= square(camera.widest)};
  }

 private:
  TWINRAY_HD static Vec2 distorted(const Camera& camera, Vec2 point) {
    const float r2 = square(point.x) + square(point.y);
    const Vec2 p = camera.tangential;
    return point * (RadialDistortion::at(camera, r2).factor + 2 * (p.x * point.y + p.y * point.x)) +
           Vec2(p.y, p.x) * r2;
  }
};

}  // namespace twinray::kernel
