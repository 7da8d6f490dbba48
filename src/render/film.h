#pragma once

#include <vector>

#include "render/kernel/film_view.h"

namespace twinray {

/// The samples of an image so far, in host memory. It is how they pass from one device to another.
struct Film {
  std::vector<kernel::FixedSum> sums;
  std::vector<uint32_t> counts;
  std::vector<uint32_t> background_counts;

  /// With no samples.
  explicit Film(uint32_t pixels = 0) { reset(pixels); }

  /// Drops the samples, and keeps the memory.
  void reset(uint32_t pixels) {
    sums.assign(size_t{pixels} * kernel::FilmView::channels, {});
    counts.assign(pixels, 0);
    background_counts.assign(pixels, 0);
  }

  kernel::FilmView view() {
    const auto pixels = static_cast<uint32_t>(counts.size());
    return {{sums.data(), pixels * kernel::FilmView::channels},
            {counts.data(), pixels},
            {background_counts.data(), pixels}};
  }

  bool operator==(const Film&) const = default;
};

}  // namespace twinray
