#pragma once

#include "base/image/image.h"

namespace twinray {

/// The result of test_against_noise(): the rectangle and channel in which the two images' means differ most
/// significantly.
struct NoiseVerdict {
  uint32_t left = 0, top = 0, width = 0, height = 0;
  uint32_t channel = 0;
  double mean_a = 0, mean_b = 0;

  double sigmas = 0;     ///< The difference of the means, as a z-score.
  double threshold = 0;  ///< Noise alone exceeds this z-score anywhere in at most 1 of 1,000 comparisons.

  bool is_within_noise() const { return sigmas <= threshold; }
};

/// Tests whether two renders with independent noise converge to the same image, over blocks of 16 pixels a side and up,
/// and over outlier regions of any shape. The noise is estimated from the images' difference, so they need not have the
/// same number of samples. They must be finite, of one size, and at least 16 pixels a side, or else InputError is
/// thrown.
NoiseVerdict test_against_noise(const Image& a, const Image& b);

}  // namespace twinray
