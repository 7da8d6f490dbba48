#pragma once

#include <tbb/parallel_for.h>

#include <span>
#include <vector>

#include "base/image/image.h"

namespace twinray {

/// A single-channel image, stored row by row.
struct Plane {
  uint32_t width = 0, height = 0;
  std::vector<float> values;

  /// Fills a plane with value_at(pixel index), which it calls in parallel.
  static Plane of(uint32_t width, uint32_t height, auto value_at) {
    Plane plane{width, height, std::vector<float>(size_t{width} * height)};
    tbb::parallel_for(tbb::blocked_range<size_t>(0, plane.values.size()), [&](const auto& range) {
      for (size_t pixel = range.begin(); pixel < range.end(); ++pixel) plane.values[pixel] = value_at(pixel);
    });
    return plane;
  }

  float operator[](size_t pixel) const { return values[pixel]; }
  double mean() const;
};

/// The weights of a filter along one axis: an odd number of them, centred on the pixel.
using Taps = std::vector<float>;

/// Returns the taps weight_at(x), for x from -radius to radius.
Taps taps_of(int radius, auto weight_at) {
  Taps taps(2 * radius + 1);
  for (int x = -radius; x <= radius; ++x) taps[x + radius] = static_cast<float>(weight_at(static_cast<double>(x)));
  return taps;
}

/// Returns the taps of a Gaussian, normalised to add up to 1.
Taps gaussian_taps(int radius, double deviation);

/// Convolves a plane with a separable filter. Beyond its edges, the plane repeats its outermost pixels.
Plane filtered(const Plane& plane, const Taps& along_x, const Taps& along_y);

}  // namespace twinray
