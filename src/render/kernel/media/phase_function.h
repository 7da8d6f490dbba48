#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/sampling/henyey_greenstein.h"

namespace twinray::kernel {

/// The phase function of Henyey and Greenstein, in the form of a BSDF. +Z is the way in which the ray was going.
struct HenyeyGreenstein {
  float anisotropy;  ///< The mean cosine of the deflection.

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    const float density = henyey_greenstein(anisotropy, to_light);
    return {Rgb(density), density};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
    const Vec3 direction = sample_henyey_greenstein(anisotropy, random);
    return {.direction = direction, .weight = Rgb(1), .pdf = evaluate(direction).pdf};
  }
};

}  // namespace twinray::kernel
