#pragma once

#include "base/math/bits.h"
#include "cuda/runtime/check.h"
#include "cuda/runtime/threads.h"

namespace twinray::cuda {

inline constexpr uint32_t warp_size = 32;
inline constexpr uint32_t whole_warp = ~0U;

__device__ inline uint32_t thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline uint32_t lane_index() { return threadIdx.x % warp_size; }

/// A warp ballot: returns a bit for each lane in which the condition holds. The whole warp must call it.
__device__ inline uint32_t lanes_where(bool condition) { return __ballot_sync(whole_warp, condition); }

/// Counts the lanes in the mask that come before the calling lane.
__device__ inline uint32_t rank_among(uint32_t lanes) { return count_bits(lanes & ((1U << lane_index()) - 1)); }

/// A warp shuffle: returns the value that `lane` passes. The whole warp must call it.
template <typename T>
__device__ T from_lane(T value, uint32_t lane) {
  constexpr size_t word_bytes = 4;
  static_assert(sizeof(T) % word_bytes == 0);
  uint32_t words[sizeof(T) / word_bytes];
  memcpy(words, &value, sizeof words);
  for (uint32_t& word : words) word = __shfl_sync(whole_warp, word, lane);
  memcpy(&value, words, sizeof words);
  return value;
}

/// Queues a kernel, and checks that it was accepted.
template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(Parameters...), Threads threads, cudaStream_t stream, std::string_view doing,
            const Arguments&... arguments) {
  kernel<<<threads.blocks(), threads.per_block, 0, stream>>>(arguments...);
  check(cudaGetLastError(), doing);
}

}  // namespace twinray::cuda
