#pragma once

#include "base/math/portable.h"
#include "base/math/vector.h"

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

/// What is left of light after an optical depth.
TWINRAY_HD Rgb transmittance_of(Rgb depth) {
  return {portable::exp(-depth.r), portable::exp(-depth.g), portable::exp(-depth.b)};
}

}  // namespace twinray::kernel
