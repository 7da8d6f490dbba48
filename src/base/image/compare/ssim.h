#pragma once

#include "base/image/compare/plane.h"

namespace twinray {

/// The mean structural similarity (SSIM) of two planes whose values run from 0 to 1, over the Gaussian windows of 11x11
/// pixels that lie within them (Wang, Bovik, Sheikh and Simoncelli, "Image Quality Assessment", 2004). It is 1 if they
/// are equal.
double structural_similarity(const Plane& a, const Plane& b);

}  // namespace twinray
