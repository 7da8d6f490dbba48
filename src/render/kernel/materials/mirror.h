#pragma once

#include "render/kernel/materials/scattering.h"

namespace twinray::kernel {

/// A polished metal, whose reflectance rises to 1 at grazing angles by Schlick's approximation.
struct Mirror {
  static constexpr bool is_specular = true;

  Rgb head_on_reflectance;

  TWINRAY_HD ScatterSample sample(Viewer viewer, Vec2 /*random*/, float /*choice*/) const {
    const float grazing = clamp(1 - viewer.direction.z, 0.0f, 1.0f);
    const float rise = square(square(grazing)) * grazing;
    return {.direction = reflect(viewer.direction),
            .weight = multiply_add(1.0f - head_on_reflectance, rise, head_on_reflectance),
            .pdf = infinity};
  }
};

}  // namespace twinray::kernel
