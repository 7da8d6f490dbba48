#pragma once

#include "cuda/runtime/launch.cuh"
#include "render/kernel/accel/traversal.h"

// After a warp has visited a BVH node with each of its rays, typically a third of its lanes have triangles to test, and
// those have several each. Pooling deals all of these triangles out over the whole warp, so one test serves for them.

namespace twinray::cuda {
namespace {

/// A warp's shared memory for pooling. A place in the pool is the lane that tests the triangle.
struct TrianglePool {
  /// One lane's triangles, stored at the first of the places that they take.
  struct alignas(16) Entry {
    uint32_t first, pending, present;  ///< As in kernel::PrimitiveGroup.
    uint32_t owner;
  };

  struct alignas(8) Result {
    uint32_t triangle;
    float distance;
  };

  Entry entries[warp_size];
  Result results[warp_size];
  uint32_t size;

  /// Takes `count` places and returns the first, which may be past the end. With atomicAdd(), nvcc would first sum the
  /// counts across the warp, which is slower.
  __device__ uint32_t take_places(uint32_t count) {
    const auto address = static_cast<uint32_t>(__cvta_generic_to_shared(&size));
    uint32_t first;
    asm volatile("atom.shared.add.u32 %0, [%1], %2;" : "=r"(first) : "r"(address), "r"(count) : "memory");
    return first;
  }
};

/// Tests the triangles of the lanes that have some, as far as they fit in the pool. The other lanes keep theirs. The
/// whole warp must call it.
template <typename Traversal>
__device__ void test_pooled_triangles(Traversal& traversal, bool has_triangles) {
  __shared__ TrianglePool pools[block_size / warp_size];
  TrianglePool& pool = pools[threadIdx.x / warp_size];
  const uint32_t lane = lane_index();
  pool.entries[lane].pending = 0;
  if (lane == 0) pool.size = 0;
  __syncwarp();

  kernel::PrimitiveGroup& own = traversal.primitives();
  const uint32_t count = count_bits(own.pending);
  const uint32_t first_place = has_triangles ? pool.take_places(count) : warp_size;
  const bool fits = has_triangles && first_place + count <= warp_size;
  if (fits) {
    pool.entries[first_place] = {own.first, own.pending, own.present, lane};
    own.pending = 0;
  }
  __syncwarp();

  // A lane's triangle belongs to the last entry at or before its place.
  const uint32_t entries_so_far = lanes_where(pool.entries[lane].pending != 0) & whole_warp >> (warp_size - 1 - lane);
  const uint32_t entry_place = warp_size - 1 - __clz(entries_so_far | 1);
  const TrianglePool::Entry entry = pool.entries[entry_place];
  const bool has_test = lane - entry_place < count_bits(entry.pending);
  kernel::PrimitiveGroup group{entry.first, entry.pending, entry.present};
#pragma unroll 1
  for (uint32_t earlier = has_test ? lane - entry_place : 0; earlier > 0; --earlier) group.take();
  const uint32_t triangle = group.take();
  const float distance =
      traversal.test_for_other([&](auto member) { return from_lane(member, entry.owner); }, has_test, triangle);
  pool.results[lane] = {triangle, distance};
  __syncwarp();

  const uint32_t all_hits = lanes_where(distance > 0);
  for (uint32_t hits = fits ? all_hits >> first_place & ((1U << count) - 1) : 0; hits != 0; hits &= hits - 1) {
    const TrianglePool::Result hit = pool.results[first_place + __ffs(hits) - 1];
    traversal.offer(hit.triangle, hit.distance);
  }
}

}  // namespace
}  // namespace twinray::cuda
