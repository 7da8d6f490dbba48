#pragma once

#include <map>

#include "render/device/work_tile.h"

namespace twinray {

/// From `begin` to before `end`.
struct Interval {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  bool operator==(const Interval&) const = default;
};

/// Which samples of which pixels have been taken, in whatever order and by whichever devices.
class SampleCoverage {
 public:
  SampleCoverage() = default;
  explicit SampleCoverage(uint32_t pixels) : pixels_(pixels) {}

  /// The first pass that is missing among these samples, of about `size` but at least one; or an empty one. The image
  /// is swept from the top again and again, so that it sharpens evenly, and a new sweep is of about `sweep_size`.
  WorkTile next(Interval samples, uint64_t size, uint64_t sweep_size) const;

  /// Returns false, having changed nothing, if any of the pass is there already or lies outside the pixels.
  bool add(const WorkTile& pass);

  /// The same for any order and cut of the passes that were added.
  std::vector<WorkTile> passes() const;

  uint32_t pixels() const { return pixels_; }

  /// Over all pixels.
  uint64_t samples(Interval within = {0, ~0U}) const;

  /// How many of the samples every pixel has.
  uint32_t complete_spp() const;

  /// No pixel has this sample or a later one.
  uint32_t end() const { return bands_.rbegin()->first; }

  bool operator==(const SampleCoverage&) const = default;

 private:
  using Pixels = std::vector<Interval>;  ///< In order, and with gaps between them.

  uint32_t pixels_ = 0;

  /// From each of these samples up to the next, the pixels that have them. Neighbours differ, and the last has none.
  std::map<uint32_t, Pixels> bands_{{0, {}}};
};

}  // namespace twinray
