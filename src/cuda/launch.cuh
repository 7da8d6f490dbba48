#pragma once

#include "base/math/bits.h"
#include "cuda/check.h"

namespace twinray::cuda {

inline constexpr uint32_t warp_size = 32;
inline constexpr uint32_t whole_warp = ~0U;
inline constexpr uint32_t block_size = 128;

__device__ inline uint32_t thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline uint32_t lane_index() { return threadIdx.x % warp_size; }

/// A bit for each lane in which the condition holds. The whole warp must call it.
__device__ inline uint32_t lanes_where(bool condition) { return __ballot_sync(whole_warp, condition); }

/// How many of the lanes come before this one.
__device__ inline uint32_t rank_among(uint32_t lanes) { return count_bits(lanes & ((1U << lane_index()) - 1)); }

/// At least this many threads, in blocks of this size.
struct Threads {
  uint32_t count;
  uint32_t per_block = block_size;
};

/// Queues a kernel, and checks that it was accepted.
template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(Parameters...), Threads threads, cudaStream_t stream, std::string_view doing,
            const Arguments&... arguments) {
  kernel<<<divide_rounding_up(threads.count, threads.per_block), threads.per_block, 0, stream>>>(arguments...);
  check(cudaGetLastError(), doing);
}

}  // namespace twinray::cuda
