#include "base/image/compare/ssim.h"

namespace twinray {

double structural_similarity(const Plane& a, const Plane& b) {
  constexpr uint32_t radius = 5;
  constexpr double luminance_constant = 0.01 * 0.01;
  constexpr double contrast_constant = 0.03 * 0.03;
  const Taps window = gaussian_taps(radius, 1.5);
  const auto local_mean = [&](auto value_at) {
    return filtered(Plane::of(a.width, a.height, value_at), window, window);
  };
  const Plane mean_a = filtered(a, window, window);
  const Plane mean_b = filtered(b, window, window);
  const Plane squares = local_mean([&](size_t pixel) { return square(a[pixel]) + square(b[pixel]); });
  const Plane products = local_mean([&](size_t pixel) { return a[pixel] * b[pixel]; });

  // If the image is narrower than a window, the windows centred on its middle are used.
  const uint32_t left = min(radius, (a.width - 1) / 2);
  const uint32_t top = min(radius, (a.height - 1) / 2);
  double total = 0;
  for (size_t y = top; y < a.height - top; ++y) {
    for (size_t pixel = y * a.width + left; pixel < (y + 1) * a.width - left; ++pixel) {
      const double means_crossed = 2.0 * mean_a[pixel] * mean_b[pixel];
      const double means_squared = square<double>(mean_a[pixel]) + square<double>(mean_b[pixel]);
      total += (means_crossed + luminance_constant) / (means_squared + luminance_constant) *
               (2.0 * products[pixel] - means_crossed + contrast_constant) /
               (squares[pixel] - means_squared + contrast_constant);
    }
  }
  return total / (a.width - 2 * left) / (a.height - 2 * top);
}

}  // namespace twinray
