#pragma once

#include <functional>
#include <vector>

#include "base/math/scalar.h"

namespace twinray {

/// The unit of work that a back end is given: a range of sample indices for a range of pixels. Pixels are numbered row
/// by row, or by their positions in the list of active pixels if there is one.
struct WorkTile {
  uint32_t first_pixel = 0;
  uint32_t pixel_count = 0;
  uint32_t first_sample = 0;
  uint32_t sample_count = 0;

  TWINRAY_HD uint64_t size() const { return uint64_t{pixel_count} * sample_count; }
  bool operator==(const WorkTile&) const = default;
};

/// Says whether a tile that is being traced is no longer worth waiting for. It may be empty.
using Interrupt = std::function<bool()>;

/// Splits a tile of a stack of views into a part for each view that it touches.
std::vector<WorkTile> split_at_views(WorkTile tile, uint32_t view_pixels);

/// Splits a tile into as few parts as it can, of about equal size and with at most `largest` samples each. A pixel's
/// samples stay together if they fit.
std::vector<WorkTile> split_evenly(const WorkTile& tile, uint32_t largest);

}  // namespace twinray
