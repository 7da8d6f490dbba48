#pragma once

#include "base/math/span.h"
#include "base/math/vector.h"

namespace twinray::bvh {

/// A Morton code with 42 bits for each axis, so that a small model on a vast ground plane still gets distinct codes.
using MortonCode = __uint128_t;

/// Returns the Morton code of a point within the unit cube.
TWINRAY_HD MortonCode morton_code(DVec3 point) {
  const auto spread = [](uint64_t bits) {
    bits &= 0x1fffffU;
    bits = (bits | bits << 32) & 0x001f00000000ffffU;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2) & 0x1249249249249249U;
  };
  MortonCode code = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto cell = static_cast<uint64_t>(clamp(point[axis] * 0x1p42, 0.0, 0x1p42 - 1));
    code = code << 1 | MortonCode{spread(cell >> 21)} << 64 | spread(cell);
  }
  return code;
}

}  // namespace twinray::bvh
