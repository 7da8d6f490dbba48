#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// The same throughout. The coefficients are per metre.
struct Medium {
  Rgb absorption;
  Rgb scattering;
  float anisotropy;

  TWINRAY_HD bool is_vacuum() const { return is_zero(absorption) && is_zero(scattering); }
  bool operator==(const Medium&) const = default;
};

/// The inside of a material. The first of a scene's volumes is the space around its solids.
struct alignas(16) Volume {
  Medium medium;
  float ior;
  uint32_t priority;  ///< 0 if it takes no part in nesting.
  uint32_t padding[3];
};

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

/// What is left of light after an optical depth.
TWINRAY_HD Rgb transmittance_of(Rgb depth) {
  return {portable::exp(-depth.r), portable::exp(-depth.g), portable::exp(-depth.b)};
}

}  // namespace twinray::kernel
