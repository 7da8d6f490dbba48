#pragma once

#include "base/math/bits.h"
#include "base/math/bounds.h"

namespace twinray::bvh {

/// Four floats that the compiler keeps in one SIMD register. The builder ignores the fourth.
using Lanes = float __attribute__((vector_size(16)));
using IntegerLanes = int __attribute__((vector_size(16)));

/// Bounds in the form in which building is fastest. It starts empty.
struct PackedBox {
  Lanes lower{infinity, infinity, infinity, 0};
  Lanes upper{-infinity, -infinity, -infinity, 0};

  void extend(const PackedBox& other) {
    lower = lower < other.lower ? lower : other.lower;
    upper = upper > other.upper ? upper : other.upper;
  }

  Lanes doubled_center() const { return lower + upper; }

  float half_area() const {
    const Lanes size = upper - lower;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  }

  Bounds bounds() const { return {{lower[0], lower[1], lower[2]}, {upper[0], upper[1], upper[2]}}; }
};

/// A primitive's box, with its index in the spare lane.
struct Reference : PackedBox {
  Reference(const Bounds& box, uint32_t index)
      : PackedBox{{box.lower.x, box.lower.y, box.lower.z, bit_cast<float>(index | normal_float_bit)},
                  {box.upper.x, box.upper.y, box.upper.z, 0}} {}

  uint32_t index() const { return bit_cast<uint32_t>(float{lower[3]}) & ~normal_float_bit; }

 private:
  /// Keeps the lane from being a denormal, which would slow the arithmetic on all four.
  static constexpr uint32_t normal_float_bit = 1U << 30;
};

}  // namespace twinray::bvh
