#pragma once

#include "base/image/compare/plane.h"

// The FLIP metric says how different two images look to someone who flips between them, from 0 to 1 at each pixel. Both
// images must be linear, finite and of one size.

namespace twinray {

/// FLIP's default viewing conditions: a screen 0.7 m wide with 3840 pixels, seen from 0.7 m.
inline constexpr float default_pixels_per_degree = 3840 * pi / 180;

/// LDR-FLIP, from Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, "FLIP: A Difference Evaluator
/// for Alternating Images" (2020). Values are clamped to the range from 0 to 1.
Plane ldr_flip(const Image& reference, const Image& test, float pixels_per_degree = default_pixels_per_degree);

/// HDR-FLIP, from Andersson, Nilsson, Shirley and Akenine-Möller, "Visualizing Errors in Rendered High Dynamic Range
/// Images" (2021). It is the largest LDR-FLIP over a range of exposures that is chosen from the reference.
Plane hdr_flip(const Image& reference, const Image& test, float pixels_per_degree = default_pixels_per_degree);

}  // namespace twinray
