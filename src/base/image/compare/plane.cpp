#include "base/image/compare/plane.h"

#include <numeric>

namespace twinray {

double Plane::mean() const {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Taps gaussian_taps(int radius, double deviation) {
  Taps taps = taps_of(radius, [&](double x) { return std::exp(-square(x / deviation) / 2); });
  const float total = std::accumulate(taps.begin(), taps.end(), 0.0f);
  for (float& tap : taps) tap /= total;
  return taps;
}

Plane filtered(const Plane& plane, const Taps& along_x, const Taps& along_y) {
  const auto add_scaled = [&](float* sums, const float* terms, float weight) {
    for (size_t x = 0; x < plane.width; ++x) sums[x] += weight * terms[x];
  };
  const auto radius_y = static_cast<int64_t>(along_y.size() / 2);
  const size_t radius_x = along_x.size() / 2;

  Plane result{plane.width, plane.height, std::vector<float>(plane.values.size())};
  tbb::parallel_for(int64_t{0}, int64_t{plane.height}, [&](int64_t y) {
    std::vector<float> row(plane.width + 2 * radius_x);
    for (int64_t offset = -radius_y; offset <= radius_y; ++offset) {
      const int64_t source = clamp<int64_t>(y + offset, 0, plane.height - 1);
      add_scaled(&row[radius_x], &plane.values[source * plane.width], along_y[offset + radius_y]);
    }
    std::fill_n(row.begin(), radius_x, row[radius_x]);
    std::fill_n(row.rbegin(), radius_x, row[radius_x + plane.width - 1]);
    for (size_t tap = 0; tap < along_x.size(); ++tap)
      add_scaled(&result.values[y * plane.width], &row[tap], along_x[tap]);
  });
  return result;
}

}  // namespace twinray
