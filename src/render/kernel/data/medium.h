#pragma once

#include "base/math/portable.h"
#include "base/math/vector.h"

namespace twinray::kernel {

/// A homogeneous participating medium. The coefficients are per metre.
struct Medium {
  Rgb absorption;
  Rgb scattering;
  float anisotropy;  ///< The g of the Henyey-Greenstein phase function.

  TWINRAY_HD bool is_vacuum() const { return is_zero(absorption) && is_zero(scattering); }
  bool operator==(const Medium&) const = default;
};

/// The interior of the solids that have one material. A scene's volume 0 is the space around all solids.
struct alignas(16) Volume {
  Medium medium;
  float ior;
  uint32_t priority;     ///< Its priority among nested dielectrics, or 0 if it takes no part in nesting.
  uint32_t is_detailed;  ///< Whether SceneView::volume_details has more, at the same index.
  uint32_t padding[2];
};

/// The transmittance through an optical depth, by the Beer-Lambert law.
TWINRAY_HD Rgb transmittance_of(Rgb depth) {
  return {portable::exp(-depth.x), portable::exp(-depth.y), portable::exp(-depth.z)};
}

}  // namespace twinray::kernel
