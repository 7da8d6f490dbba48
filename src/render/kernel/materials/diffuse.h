#pragma once

#include "render/kernel/materials/scattering.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// A matte surface.
struct Diffuse {
  static constexpr bool is_specular = false;

  Rgb albedo;

  TWINRAY_HD Scattering evaluate(Viewer /*viewer*/, Vec3 to_light) const {
    const float pdf = max(to_light.z, 0.0f) * inv_pi;
    return {.value = albedo * pdf, .pdf = pdf};
  }

  TWINRAY_HD ScatterSample sample(Viewer /*viewer*/, Vec2 random, float /*choice*/) const {
    const Vec3 direction = sample_cosine_hemisphere(random);
    return {.direction = direction, .weight = albedo, .pdf = direction.z * inv_pi};
  }
};

}  // namespace twinray::kernel
