#pragma once

#include "base/math/portable.h"
#include "render/kernel/lights/point_light.h"

namespace twinray::kernel {

/// A point light that is full within an inner cone and dark outside an outer one.
struct SpotLight {
  enum class Falloff : uint32_t { smooth, linear, squared };

  PointLight point;
  Vec3 axis;
  float inner, outer;  ///< Half angles in radians for Falloff::linear, and else versines, as in Cone.
  Falloff falloff;

  TWINRAY_HD LightSample sample(Vec3 from) const {
    LightSample sample = point.sample(from);
    const float chord = length(sample.direction + axis);
    const float off_axis =
        falloff == Falloff::linear ? 2 * portable::atan2(chord, length(sample.direction - axis)) : square(chord) / 2;
    if (!(off_axis < outer)) return {};
    const float ramp = off_axis <= inner ? 1 : (outer - off_axis) / (outer - inner);
    sample.weight *= falloff == Falloff::linear ? ramp : square(ramp) * (falloff == Falloff::smooth ? 3 - 2 * ramp : 1);
    return sample;
  }
};

}  // namespace twinray::kernel
