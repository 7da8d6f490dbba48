#pragma once

#include "base/image/image.h"

namespace twinray {

/// A connected region of pixels that are all more than twice as bright in one image as in the other.
struct OutlierRegion {
  glm::uvec2 first, last;  ///< The inclusive corners of its bounding box.
  double mean_a = 0, mean_b = 0;
  double variance_around = 0;  ///< The mean squared difference of the other pixels nearby.
};

/// Finds the outlier regions in one channel. It leaves out those that are small enough to be a firefly spread by a
/// pixel filter, and any that has no other pixels around it.
std::vector<OutlierRegion> find_outlier_regions(const Image& a, const Image& b, int channel);

}  // namespace twinray
