#pragma once

#include "base/math/scalar.h"

namespace twinray::kernel {

/// The kinds of bounce that may have a limit of their own, as in Cycles. Transmission has none.
enum class BounceKind : uint8_t { diffuse, glossy, volume };

/// A number from 0 to 255 for each kind of bounce. As a limit, 0 stands for none.
struct BounceCounts {
  static constexpr uint32_t at_limit = ~0U;

  uint32_t bytes = 0;  ///< In the order of BounceKind; or `at_limit` once one of a path's counts has reached its limit.

  TWINRAY_HD bool is_at_limit() const { return bytes == at_limit; }
  TWINRAY_HD uint32_t of(BounceKind kind) const { return bytes >> shift_of(kind) & 255; }

  /// Counts a bounce of a path that is not yet at a limit.
  TWINRAY_HD void add(BounceKind kind, BounceCounts limits) {
    if (limits.of(kind) == 0) return;
    bytes = of(kind) + 1 == limits.of(kind) ? at_limit : bytes + (1U << shift_of(kind));
  }

  static BounceCounts from(uint32_t diffuse, uint32_t glossy, uint32_t volume) {
    return {diffuse | glossy << shift_of(BounceKind::glossy) | volume << shift_of(BounceKind::volume)};
  }

  bool operator==(const BounceCounts&) const = default;

 private:
  TWINRAY_HD static uint32_t shift_of(BounceKind kind) { return 8 * static_cast<uint32_t>(kind); }
};

}  // namespace twinray::kernel
