#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// The phase function of Henyey and Greenstein, in the form of a BSDF. +Z is the way in which the ray was going.
struct HenyeyGreenstein {
  float anisotropy;  ///< The mean cosine of the deflection.

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    const float distance_squared = length_squared(to_light - Vec3(0, 0, anisotropy));
    const float density = (1 - square(anisotropy)) * (inv_pi / 4) / (distance_squared * sqrt(distance_squared));
    return {Rgb(density), density};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
    // The inverse of the distribution, as 1 - cosine, in a form that holds at an anisotropy of 0 too.
    const float g = anisotropy;
    const float versine = 2 * square(1 - g) * random.x * (1 + g - g * random.x) / square(1 + g - 2 * g * random.x);
    const Vec3 direction(on_circle(safe_sqrt(versine * (2 - versine)), random.y), 1 - versine);
    return {.direction = direction, .weight = Rgb(1), .pdf = evaluate(direction).pdf};
  }
};

}  // namespace twinray::kernel
