#pragma once

#include "scene/elements/texture.h"

namespace twinray {

/// Blurs an equirectangular map with a Gaussian of this standard deviation. The result is as coarse as the blur allows.
SharedImage blurred_map(const TextureImage& map, double degrees);

}  // namespace twinray
