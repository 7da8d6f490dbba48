#pragma once

#include "render/kernel/lights/light_query.h"
#include "render/kernel/sampling/frame.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// A distant light: a disc of uniform radiance in the sky, or a single direction if its cone has no size.
struct SunLight {
  static constexpr std::string_view name = "sun";
  static constexpr KernelFeatures features = KernelFeatures::basic;
  static constexpr bool is_infinite = true;

  Vec3 to_sun;
  Cone cone;
  Rgb weight;  ///< Radiance times solid angle.

  static KernelFeatures features_in_use() { return features; }

  TWINRAY_HD float pdf() const { return 1 / cone.solid_angle(); }
  TWINRAY_HD Rgb radiance() const { return weight * pdf(); }

  /// The squared chord between two unit vectors is twice the versine of their angle.
  TWINRAY_HD bool is_seen_along(Vec3 direction) const { return length_squared(direction - to_sun) < 2 * cone.versine; }

  template <KernelFeatures compiled>
  TWINRAY_HD LightSample sample(const SceneView& /*scene*/, const LightQuery<compiled>& query) const {
    const Vec3 direction = Frame(to_sun).to_world(cone.sample(query.random));
    return {.direction = direction, .weight = weight, .pdf = pdf(), .shadow_ray = {query.from, direction}};
  }

  TWINRAY_HD void move(const SceneView& scene, uint32_t track, MotionTime time) {
    to_sun = normalize_or(space_at(scene, track, time).linear * to_sun, to_sun);
  }
};

}  // namespace twinray::kernel
