#pragma once

#include <climits>
#include <cstdint>

#include "base/math/vector.h"

namespace twinray {

/// Counts some pixels, and finds the first and the last column and row that they reach.
struct PixelBox {
  uint64_t count = 0;
  glm::ivec2 first{INT_MAX}, last{INT_MIN};

  void add(int x, int y) {
    ++count;
    first = {min(first.x, x), min(first.y, y)};
    last = {max(last.x, x), max(last.y, y)};
  }
};

}  // namespace twinray
