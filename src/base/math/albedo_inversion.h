#pragma once

#include "base/math/portable.h"

namespace twinray {

/// One minus the single-scattering albedo at which a deep, isotropic medium reflects this fraction of diffuse light
/// (van de Hulst, "Multiple Light Scattering", 1980, as inverted by Kulla and Conty, 2017).
TWINRAY_HD float absorption_for_reflectance(float reflectance) {
  const float root =
      4.09712f + 4.20863f * reflectance - sqrt(9.59217f + 41.6808f * reflectance + 17.7126f * square(reflectance));
  return min(square(root), 1.0f);
}

}  // namespace twinray
