#pragma once

#include "base/image/compare/plane.h"

// How different two images look to someone who flips between them: from 0 to 1 at each pixel. Both images are linear,
// finite and of one size.

namespace twinray {

/// A screen 0.7 m wide with 3840 pixels, seen from 0.7 m.
inline constexpr float usual_pixels_per_degree = 3840 * pi / 180;

/// Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, "FLIP: A Difference Evaluator for Alternating
/// Images" (2020). Values are clamped to the range from 0 to 1.
Plane ldr_flip(const Image& reference, const Image& test, float pixels_per_degree = usual_pixels_per_degree);

/// Andersson, Nilsson, Shirley and Akenine-Möller, "Visualizing Errors in Rendered High Dynamic Range Images" (2021):
/// the worst of the above over the exposures that the reference calls for.
Plane hdr_flip(const Image& reference, const Image& test, float pixels_per_degree = usual_pixels_per_degree);

}  // namespace twinray
