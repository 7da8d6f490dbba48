#pragma once

#include "base/math/scalar.h"

namespace twinray {

/// Sizes passes by the speed of those before.
class TileSizer {
 public:
  /// A pass may be only so much larger than the last, which may have covered an easy part of the image. Nor may it be
  /// much smaller than the first: its longest path takes as long whatever its size, and it would shrink to nothing.
  uint64_t size_for(double seconds, uint64_t first_size) const {
    if (size_ == 0) return first_size;
    return max(static_cast<uint64_t>(static_cast<double>(size_) * clamp(seconds / seconds_, 0.0, 32.0)),
               first_size / 2);
  }

  /// The end of a sweep can be far smaller than was asked for, and then says little about the speed.
  void record(uint64_t asked, uint64_t size, double seconds) {
    if (size_ != 0 && size < asked / 4) return;
    size_ = size;
    seconds_ = seconds;
  }

  /// In samples a second; 0 at first.
  double speed() const { return size_ == 0 ? 0 : static_cast<double>(size_) / seconds_; }

 private:
  uint64_t size_ = 0;
  double seconds_ = 0;
};

}  // namespace twinray
