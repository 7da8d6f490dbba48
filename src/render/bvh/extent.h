#pragma once

#include <span>

#include "base/math/bounds.h"

namespace twinray::bvh {

/// The union and the number of the boxes that are not empty.
struct Extent {
  Bounds bounds;
  uint32_t count = 0;
};

Extent extent_of(std::span<const Bounds> boxes);

}  // namespace twinray::bvh
