#pragma once

#include "render/pass.h"

namespace twinray {

/// Cuts an image into passes so that it sharpens evenly: it is swept from the top again and again, and no sweep begins
/// before the last has ended.
class Schedule {
 public:
  explicit Schedule(uint32_t pixels = 0) : pixels_(pixels) {}

  /// The next pass on the way to `spp`, of about `size` samples but at least one. It is empty if the image is complete.
  Pass next(uint32_t spp, uint64_t size) const;

  /// Takes note that the pass which next() gave is in the film.
  void finish(const Pass& pass);

  uint32_t pixels() const { return pixels_; }

  /// The fewest samples that a pixel has, and the most.
  uint32_t complete_spp() const { return complete_spp_; }
  uint32_t begun_spp() const { return complete_spp_ + sweep_samples_; }

  uint64_t samples() const { return uint64_t{pixels_} * complete_spp_ + uint64_t{next_pixel_} * sweep_samples_; }

 private:
  uint32_t pixels_;
  uint32_t complete_spp_ = 0;
  uint32_t sweep_samples_ = 0;  ///< 0 between sweeps.
  uint32_t next_pixel_ = 0;
};

}  // namespace twinray
