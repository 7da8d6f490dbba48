#pragma once

#include <vector>

#include "render/kernel/film_view.h"

namespace twinray {

/// The samples of an image so far, in host memory. It is how they pass from one device to another.
struct Film {
  std::vector<kernel::FixedSum> sums;
  std::vector<uint32_t> counts;

  /// With no samples.
  explicit Film(uint32_t pixels = 0) : sums(size_t{pixels} * kernel::FilmView::channels), counts(pixels) {}

  kernel::FilmView view() {
    return {{sums.data(), static_cast<uint32_t>(sums.size())}, {counts.data(), static_cast<uint32_t>(counts.size())}};
  }

  bool operator==(const Film&) const = default;
};

}  // namespace twinray
