#include "render/schedule.h"

namespace twinray {

Pass Schedule::next(uint32_t spp, uint64_t size) const {
  if (complete_spp_ >= spp || pixels_ == 0) return {};
  const uint64_t samples =
      sweep_samples_ != 0 ? sweep_samples_ : clamp<uint64_t>(size / pixels_, 1, spp - complete_spp_);
  return {.first_pixel = next_pixel_,
          .pixel_count = static_cast<uint32_t>(clamp<uint64_t>(size / samples, 1, pixels_ - next_pixel_)),
          .first_sample = complete_spp_,
          .sample_count = static_cast<uint32_t>(samples)};
}

void Schedule::finish(const Pass& pass) {
  sweep_samples_ = pass.sample_count;
  next_pixel_ += pass.pixel_count;
  if (next_pixel_ == pixels_) {
    complete_spp_ += sweep_samples_;
    sweep_samples_ = next_pixel_ = 0;
  }
}

}  // namespace twinray
