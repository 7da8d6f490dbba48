#pragma once

#include "base/math/scalar.h"

namespace twinray::cuda {

inline constexpr uint32_t block_size = 128;
inline constexpr uint32_t largest_block_size = 1024;  ///< CUDA's limit.

/// The size of a kernel launch: at least `count` threads, in blocks of `per_block`.
struct Threads {
  uint32_t count;
  uint32_t per_block = block_size;

  uint32_t blocks() const { return divide_rounding_up(count, per_block); }
};

}  // namespace twinray::cuda
