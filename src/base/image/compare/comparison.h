#pragma once

#include <optional>

#include "base/image/compare/flip.h"
#include "base/image/compare/noise.h"
#include "base/image/image_file.h"

namespace twinray {

/// How far apart two values are: 0 only if their bits are the same, and infinite if either is NaN.
float gap_between(float a, float b);

struct ComparisonOptions {
  /// Compares 8-bit pictures even if both images are linear. That is always done if either is not.
  bool is_for_display = false;

  Display display;  ///< How a linear image then becomes a picture.
  float pixels_per_degree = usual_pixels_per_degree;
  bool tests_noise = false;
};

/// Of a test image with a reference. The figures from `rmse` on are of R, G and B, and take a pixel that is not finite
/// in both images for black in both. If no pixel is measurable, they are not finite.
struct Comparison {
  bool is_for_display = false;  ///< The values were those of pictures, from 0 to 1, and not radiance.

  Plane gaps;  ///< The largest in each pixel, alpha included.
  uint64_t differing_pixels = 0;
  uint64_t unmeasurable_pixels = 0;   ///< With a NaN, or with an infinity in one image alone.
  uint32_t first_x = 0, first_y = 0;  ///< Of the first pixel that differs.
  float max_abs = 0;
  uint32_t max_x = 0, max_y = 0;

  double rmse = 0;
  double relative_mse = 0;  ///< Each squared error is divided by 0.01 plus the reference's square.
  double ssim = 1;          ///< Of the luma of the pictures.
  Plane flip;
  std::optional<NoiseVerdict> noise;

  bool is_identical() const { return differing_pixels == 0; }

  /// In decibels, for a peak of 1.
  double psnr() const { return -20 * std::log10(rmse); }
};

/// Throws InputError if the sizes differ.
Comparison compare_images(StoredImage reference, StoredImage test, const ComparisonOptions& options = {});

}  // namespace twinray
