#pragma once

#include "render/kernel/lights/light_sample.h"
#include "render/kernel/sampling/frame.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// A disc of even radiance in the sky, or a single direction if its cone has no size.
struct SunLight {
  Vec3 to_sun;
  Cone cone;
  Rgb weight;  ///< Radiance times solid angle.

  TWINRAY_HD float pdf() const { return 1 / cone.solid_angle(); }

  TWINRAY_HD LightSample sample(Vec3 from, Vec2 random) const {
    const Vec3 direction = Frame(to_sun).to_world(cone.sample(random));
    return {.direction = direction, .weight = weight, .pdf = pdf(), .shadow_ray = {from, direction}};
  }

  /// The squared chord between two unit vectors is twice the versine of their angle.
  TWINRAY_HD bool is_seen_along(Vec3 direction) const { return length_squared(direction - to_sun) < 2 * cone.versine; }

  TWINRAY_HD Rgb radiance() const { return weight * pdf(); }
};

}  // namespace twinray::kernel
