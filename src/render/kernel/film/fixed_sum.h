#pragma once

#include "base/math/atomic.h"
#include "base/math/bits.h"

namespace twinray::kernel {

/// The film's accumulator: a signed 128-bit fixed-point number with a unit of 2^-48. Unlike a sum of floats, it does
/// not depend on the order or grouping of its terms, and does not lose small terms as it grows. 2^32 terms of the
/// largest size fit.
struct alignas(16) FixedSum {
  static constexpr float largest_term = 0x1p47f;

  Atomic64 low = 0;
  Atomic64 high = 0;

  /// Converts a float whose magnitude is at most largest_term, truncating it to a whole number of units.
  TWINRAY_HD static FixedSum of(float value) {
    const auto bits = bit_cast<uint32_t>(value);
    const uint64_t significand = (bits & 0x7fffffU) | 0x800000U;
    const int shift = static_cast<int>(bits >> 23 & 0xff) - (127 + 23) + 48;
    FixedSum magnitude;
    if (shift >= 64) {
      magnitude.high = significand << (shift - 64);
    } else if (shift > 0) {
      magnitude = {significand << shift, significand >> (64 - shift)};
    } else if (shift > -24) {
      magnitude.low = significand >> -shift;
    }
    return value < 0 ? -magnitude : magnitude;
  }

  TWINRAY_HD FixedSum operator-() const { return {0 - low, ~high + (low == 0 ? 1 : 0)}; }

  TWINRAY_HD FixedSum& operator+=(const FixedSum& term) {
    low += term.low;
    high += term.high + (low < term.low ? 1 : 0);
    return *this;
  }

  /// Adds a term while other threads may be doing the same. The sum is valid only once all of them have finished.
  TWINRAY_HD void add_atomically(const FixedSum& term) {
    const Atomic64 new_low = atomic_add(low, term.low) + term.low;
    if (const Atomic64 upper = term.high + (new_low < term.low ? 1 : 0); upper != 0) atomic_add(high, upper);
  }

  TWINRAY_HD double value() const {
    const bool is_negative = high >> 63 != 0;
    const FixedSum magnitude = is_negative ? -*this : *this;
    const double units = static_cast<double>(magnitude.high) * 0x1p64 + static_cast<double>(magnitude.low);
    return units * (is_negative ? -0x1p-48 : 0x1p-48);
  }

  bool operator==(const FixedSum&) const = default;
};

}  // namespace twinray::kernel
