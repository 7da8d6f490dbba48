#pragma once

#include "base/image/image.h"
#include "base/math/affine.h"

namespace twinray::io::pbrt {

/// Resamples a square environment map in Clarberg's equal-area projection (2008) to an equirectangular one in world
/// space. The result keeps the square's height, and is twice as wide.
Image to_equirectangular(const Image& square, const glm::dmat3& light_from_world);

}  // namespace twinray::io::pbrt
