#include "base/image/compare/comparison.h"

#include <bit>

#include "base/image/color/tone_map.h"
#include "base/image/compare/ssim.h"
#include "base/image/identity.h"

namespace twinray {
namespace {

/// Replaces linear values with those that a PNG of the image would hold, except that a NaN stays a NaN.
void encode_for_display(StoredImage& stored, const ToneMap& tone_map) {
  if (std::exchange(stored.is_encoded, true)) return;
  Image& image = stored.image;
  tbb::parallel_for(size_t{0}, image.pixels().size(), [&](size_t pixel) {
    if (!has_nan(image.pixels()[pixel]))
      image.pixels()[pixel] = Rgb(tone_map.to_bytes(image.straight_color(pixel))) / 255.0f;
  });
  for (float& alpha : image.alpha()) alpha = rint(255 * clamp(alpha, 0.0f, 1.0f)) / 255;
}

Comparison find_abs_errors(const Image& a, const Image& b) {
  Comparison result{.abs_errors = Plane::of(a.width(), a.height(), [&](size_t pixel) {
                      float error = abs_error_between(a.alpha_at(pixel), b.alpha_at(pixel));
                      for (int channel = 0; channel < 3; ++channel) {
                        error = max(error, abs_error_between(a.pixels()[pixel][channel], b.pixels()[pixel][channel]));
                      }
                      return error;
                    })};
  for (uint32_t pixel = 0; pixel < a.pixels().size(); ++pixel) {
    const float error = result.abs_errors[pixel];
    const std::pair place(pixel % a.width(), pixel / a.width());
    if (error > 0 && result.differing_pixels++ == 0) std::tie(result.first_x, result.first_y) = place;
    if (error == infinity) ++result.unmeasurable_pixels;
    if (error <= result.max_abs) continue;
    result.max_abs = error;
    std::tie(result.max_x, result.max_y) = place;
  }
  return result;
}

void zero_non_finite_pixels(Image& a, Image& b) {
  for (size_t pixel = 0; pixel < a.pixels().size(); ++pixel) {
    if (!is_finite(a.pixels()[pixel]) || !is_finite(b.pixels()[pixel])) a.pixels()[pixel] = b.pixels()[pixel] = Rgb(0);
  }
}

double mean_over_samples(const Image& a, const Image& b, auto term) {
  double total = 0;
  for (size_t pixel = 0; pixel < a.pixels().size(); ++pixel) {
    for (int channel = 0; channel < 3; ++channel) total += term(a.pixels()[pixel][channel], b.pixels()[pixel][channel]);
  }
  return total / 3 / static_cast<double>(a.pixels().size());
}

Plane luma_of(const StoredImage& stored, const ToneMap& tone_map) {
  return Plane::of(stored.image.width(), stored.image.height(), [&](size_t pixel) {
    return luminance(stored.is_encoded ? stored.image.pixels()[pixel] : tone_map(stored.image.pixels()[pixel]));
  });
}

}  // namespace

float abs_error_between(float a, float b) {
  if (is_nan(a) || is_nan(b)) return infinity;
  if (std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b)) return 0;
  return max(abs(a - b), std::numeric_limits<float>::denorm_min());  // Even for zeros of opposite signs.
}

Comparison compare_images(StoredImage reference, StoredImage test, const ComparisonOptions& options) {
  require_same_size(reference.image, test.image);
  const ToneMap tone_map(options.display);
  if (options.is_for_display || reference.is_encoded || test.is_encoded) {
    encode_for_display(reference, tone_map);
    encode_for_display(test, tone_map);
  }
  Comparison result = find_abs_errors(reference.image, test.image);
  result.is_for_display = reference.is_encoded;
  zero_non_finite_pixels(reference.image, test.image);

  if (result.unmeasurable_pixels == result.abs_errors.values.size()) {
    result.flip = result.abs_errors;
    result.rmse = result.relative_mse = result.ssim = std::numeric_limits<double>::quiet_NaN();
    return result;
  }
  if (result.is_identical()) {
    result.flip = result.abs_errors;
  } else {
    result.rmse =
        sqrt(mean_over_samples(reference.image, test.image, [](double a, double b) { return square(a - b); }));
    result.relative_mse = mean_over_samples(reference.image, test.image,
                                            [](double a, double b) { return square(a - b) / (square(a) + 0.01); });
    result.ssim = structural_similarity(luma_of(reference, tone_map), luma_of(test, tone_map));
  }

  const Image a = linear_image(reference);
  const Image b = linear_image(test);
  if (options.tests_noise) result.noise = test_against_noise(a, b);
  if (!result.is_identical())
    result.flip = (result.is_for_display ? ldr_flip : hdr_flip)(a, b, options.pixels_per_degree);
  return result;
}

}  // namespace twinray
