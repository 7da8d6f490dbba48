#pragma once

#include <map>

#include "render/device/work_tile.h"

namespace twinray {

/// The half-open range [begin, end).
struct Interval {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  bool operator==(const Interval&) const = default;
};

/// Records which samples of which pixels have been traced, in whatever order and by whichever devices.
class SampleCoverage {
 public:
  SampleCoverage() = default;
  explicit SampleCoverage(uint32_t pixels) : pixels_(pixels) {}

  /// Returns the first untraced tile within `samples`, or an empty tile if none is left. The tile has about `size`
  /// samples, and at least one. Tiles sweep the image from top to bottom again and again, so that it converges evenly;
  /// a new sweep is planned to take about `sweep_size` samples in all.
  WorkTile next(Interval samples, uint64_t size, uint64_t sweep_size) const;

  /// Marks a tile as traced. Returns false, and changes nothing, if any part of it is marked already or is out of
  /// range.
  bool add(const WorkTile& tile);

  /// Lists what has been traced as tiles. The list does not depend on the order or the shapes of the tiles that were
  /// added.
  std::vector<WorkTile> tiles() const;

  uint32_t pixels() const { return pixels_; }

  /// Counts the traced samples whose indices are in the interval, over all pixels.
  uint64_t samples(Interval within = {0, ~0U}) const;

  /// Counts the sample indices that have been traced in every pixel.
  uint32_t complete_spp() const;

  /// One more than the highest sample index that any pixel has.
  uint32_t end() const { return bands_.rbegin()->first; }

  bool operator==(const SampleCoverage&) const = default;

 private:
  using Pixels = std::vector<Interval>;  ///< Sorted runs of pixels, of which no two touch.

  uint32_t pixels_ = 0;

  /// A band is a range of sample indices that have been traced in the same pixels. It runs from its key up to the next
  /// key. Neighbouring bands differ, and the last one has no pixels.
  std::map<uint32_t, Pixels> bands_{{0, {}}};
};

}  // namespace twinray
