#pragma once

#include "render/kernel/lights/light_query.h"

namespace twinray::kernel {

struct PointLight {
  static constexpr std::string_view name = "point";
  static constexpr KernelFeatures features = KernelFeatures::basic;
  static constexpr bool is_infinite = false;

  Vec3 position;
  Rgb intensity;
  float inverse_range;  ///< 0 if it has no range.

  KernelFeatures features_in_use() const { return inverse_range > 0 ? KernelFeatures::general_lights : features; }

  template <KernelFeatures compiled>
  TWINRAY_HD LightSample sample(const SceneView& /*scene*/, const LightQuery<compiled>& query) const {
    const Vec3 to_light = position - query.from;
    const float distance_squared = length_squared(to_light);
    if (!(distance_squared > 0)) return {};
    const bool has_range = has(compiled, KernelFeatures::general_lights) && inverse_range > 0;
    const float window = has_range ? 1 - square(distance_squared * square(inverse_range)) : 1;
    if (!(window > 0)) return {};

    // The ray stops a rounding error short, so that a wall does not hide a light that lies in its plane.
    return {.direction = to_light * (1 / sqrt(distance_squared)),
            .weight = intensity * (window / distance_squared),
            .pdf = infinity,
            .shadow_ray = {query.from, to_light, 1 - 16 * unit_roundoff}};
  }

  TWINRAY_HD void move(const SceneView& scene, uint32_t track, MotionTime time) {
    position = space_at(scene, track, time).origin;
  }
};

}  // namespace twinray::kernel
