#pragma once

#include "base/math/scalar.h"

namespace twinray {

/// Chooses the size of a device's next tile from the time that its last one took.
class TileSizer {
 public:
  /// Returns the number of samples that should take about `seconds`. Growth is limited, because the last tile may have
  /// covered an easy part of the image. The size also stays at half of `first_size` or more: a tile's longest path
  /// takes the same time whatever the size, so a short time limit would otherwise shrink it to nothing.
  uint64_t size_for(double seconds, uint64_t first_size) const {
    if (size_ == 0) return first_size;
    return max(static_cast<uint64_t>(static_cast<double>(size_) * clamp(seconds / seconds_, 0.0, 32.0)),
               first_size / 2);
  }

  /// Records the time that a tile took. The last tile of a pass over the image can be far smaller than was asked for;
  /// it then says little about the speed, and is ignored.
  void record(uint64_t asked, uint64_t size, double seconds) {
    if (size_ != 0 && size < asked / 4) return;
    size_ = size;
    seconds_ = seconds;
  }

  /// The speed in samples per second, or 0 before the first tile.
  double speed() const { return size_ == 0 ? 0 : static_cast<double>(size_) / seconds_; }

 private:
  uint64_t size_ = 0;
  double seconds_ = 0;
};

}  // namespace twinray
