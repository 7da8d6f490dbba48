#pragma once

#include "base/image/image.h"

namespace twinray {

/// Adjoining pixels that are all more than twice as bright in one image as in the other.
struct Blemish {
  glm::uvec2 first, last;  ///< The corners of their box.
  double mean_a = 0, mean_b = 0;
  double variance_around = 0;  ///< The mean squared difference of the other pixels nearby.
};

/// Those in one channel that are too large for a firefly which a pixel filter has spread, and have pixels around them.
std::vector<Blemish> find_blemishes(const Image& a, const Image& b, int channel);

}  // namespace twinray
