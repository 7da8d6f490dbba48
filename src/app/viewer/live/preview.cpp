#include "app/viewer/live/preview.h"

#include <tbb/parallel_for.h>

namespace twinray::viewer {

uint32_t preview_divisor(uint64_t pixels, double samples_per_second, uint32_t previous) {
  constexpr double default_pixels = 160 * 90;
  constexpr double min_pixels = 48 * 27;
  const double affordable = samples_per_second > 0 ? samples_per_second * seconds_per_frame : default_pixels;
  const double ideal = sqrt(static_cast<double>(pixels) / max(affordable, min_pixels));
  if (ideal > 0.65 * previous && ideal < 1.15 * previous) return previous;
  return static_cast<uint32_t>(max(std::ceil(ideal), 1.0));
}

void fill_from_previous_frame(Image& image, uint64_t first, const Image& previous) {
  const auto stretched = [](uint64_t index, uint32_t from, uint32_t to) {
    return static_cast<uint32_t>((2 * index + 1) * to / (uint64_t{2} * from));
  };
  const auto first_row = static_cast<uint32_t>(first / image.width());
  tbb::parallel_for(first_row, image.height(), [&](uint32_t y) {
    const uint32_t row = stretched(y, image.height(), previous.height());
    for (auto x = static_cast<uint32_t>(y == first_row ? first % image.width() : 0); x < image.width(); ++x) {
      image.at(x, y) = previous.at(stretched(x, image.width(), previous.width()), row);
    }
  });
}

}  // namespace twinray::viewer
