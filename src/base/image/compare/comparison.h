#pragma once

#include <optional>

#include "base/image/compare/flip.h"
#include "base/image/compare/noise.h"
#include "base/image/image_file.h"

namespace twinray {

/// The absolute difference of two values. It is 0 only if their bits are the same, and infinite if either is NaN.
float abs_error_between(float a, float b);

struct ComparisonOptions {
  /// Compares tone-mapped 8-bit values even if both images are linear. If either is not linear, that is always done.
  bool is_for_display = false;

  Display display;  ///< How a linear image is tone-mapped.
  float pixels_per_degree = default_pixels_per_degree;
  bool tests_noise = false;
};

/// The result of comparing a test image with a reference. The metrics from `rmse` on cover R, G and B, and treat a
/// pixel as black in both images if it is not finite in either. If no pixel is measurable, the metrics are not finite.
struct Comparison {
  bool is_for_display = false;  ///< The values were those of pictures, from 0 to 1, and not radiance.

  Plane abs_errors;  ///< The largest absolute error among each pixel's channels, alpha included.
  uint64_t differing_pixels = 0;
  uint64_t unmeasurable_pixels = 0;   ///< Pixels with a NaN, or with an infinity in only one image.
  uint32_t first_x = 0, first_y = 0;  ///< The first pixel that differs.
  float max_abs = 0;
  uint32_t max_x = 0, max_y = 0;  ///< The pixel whose error is `max_abs`.

  double rmse = 0;
  double relative_mse = 0;  ///< Each squared error is divided by 0.01 plus the reference's square.
  double ssim = 1;          ///< The SSIM of the tone-mapped luma.
  Plane flip;               ///< The FLIP error of each pixel.
  std::optional<NoiseVerdict> noise;

  bool is_identical() const { return differing_pixels == 0; }

  /// The peak signal-to-noise ratio in decibels, for a peak of 1.
  double psnr() const { return -20 * std::log10(rmse); }
};

/// Throws InputError if the sizes differ.
Comparison compare_images(StoredImage reference, StoredImage test, const ComparisonOptions& options = {});

}  // namespace twinray
