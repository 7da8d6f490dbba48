#pragma once

#include "base/math/portable.h"
#include "render/kernel/lights/point_light.h"

namespace twinray::kernel {

/// A point light that is at full strength within an inner cone, and dark outside an outer one.
struct SpotLight {
  static constexpr std::string_view name = "spot";
  static constexpr KernelFeatures features = KernelFeatures::general_lights;
  static constexpr bool is_infinite = false;

  enum class Falloff : uint32_t { smooth, linear, squared };

  PointLight point;
  Vec3 axis;
  float inner, outer;  ///< Half angles in radians for Falloff::linear, and else versines, as in Cone.
  Falloff falloff;

  static KernelFeatures features_in_use() { return features; }

  template <KernelFeatures compiled>
  TWINRAY_HD LightSample sample(const SceneView& scene, const LightQuery<compiled>& query) const {
    LightSample sample = point.sample(scene, query);
    const float fraction = fraction_against(sample.direction);
    if (!(fraction > 0)) return {};
    sample.weight *= fraction;
    return sample;
  }

  /// The fraction of the intensity that a ray with this direction finds.
  TWINRAY_HD float fraction_against(Vec3 direction) const {
    const float chord = length(direction + axis);
    const float off_axis =
        falloff == Falloff::linear ? 2 * portable::atan2(chord, length(direction - axis)) : square(chord) / 2;
    if (!(off_axis < outer)) return 0;
    const float ramp = off_axis <= inner ? 1 : (outer - off_axis) / (outer - inner);
    return falloff == Falloff::linear ? ramp : square(ramp) * (falloff == Falloff::smooth ? 3 - 2 * ramp : 1);
  }

  TWINRAY_HD void move(const SceneView& scene, uint32_t track, MotionTime time) {
    const ObjectSpace space = space_at(scene, track, time);
    point.position = space.origin;
    axis = normalize_or(space.linear * axis, axis);
  }
};

}  // namespace twinray::kernel
