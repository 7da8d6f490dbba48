#pragma once

#include <vector>

#include "base/math/scalar.h"

namespace twinray {

/// Some consecutive samples of some consecutive pixels: the unit of work that a back end is given.
struct WorkTile {
  uint32_t first_pixel = 0;
  uint32_t pixel_count = 0;
  uint32_t first_sample = 0;
  uint32_t sample_count = 0;

  TWINRAY_HD uint64_t size() const { return uint64_t{pixel_count} * sample_count; }
  bool operator==(const WorkTile&) const = default;
};

/// Cuts a pass into as few parts of at most `largest` samples as it can, of about equal size. A pixel's samples stay
/// together where they fit.
std::vector<WorkTile> split_evenly(const WorkTile& pass, uint32_t largest);

}  // namespace twinray
