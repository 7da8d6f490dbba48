#pragma once

#include "cuda/wavefront/fault_report.cuh"
#include "render/kernel/integrator/path.h"

namespace twinray::cuda {
namespace {

using kernel::Detail;

template <typename TimePolicy>
__global__ void generate(const __grid_constant__ Batch batch) {
  announce(batch, Stage::generate);
  const uint32_t slot = thread_index();
  if (slot >= batch.path_count) return;
  work_on([&] { return slot; });
  batch.paths.store_camera_ray(slot, kernel::start_path<TimePolicy>(batch.scene, batch.sample_of(slot)).ray, slot);
  batch.results[slot] = {};
}

struct Places {
  uint32_t path, shadow;
};

/// Takes room in both output queues with one atomic operation for the warp, all of which must call it.
__device__ Places reserve(Counters& counters, const kernel::Shading& shading) {
  const uint32_t paths = lanes_where(shading.continues);
  const uint32_t shadows = lanes_where(shading.has_shadow_ray());
  Atomic64 before = 0;
  if (lane_index() == 0 && (paths | shadows) != 0) {
    before = atomicAdd(reinterpret_cast<Atomic64*>(&counters), Atomic64{count_bits(shadows)} << 32 | count_bits(paths));
  }
  before = __shfl_sync(whole_warp, before, 0);
  return {static_cast<uint32_t>(before) + rank_among(paths), static_cast<uint32_t>(before >> 32) + rank_among(shadows)};
}

/// The whole warp must call it.
__device__ void count_rays(kernel::TraceStats& stats, uint32_t rays) {
  for (uint32_t distance = warp_size / 2; distance > 0; distance /= 2)
    rays += __shfl_down_sync(whole_warp, rays, distance);
  if (lane_index() == 0 && rays > 0) atomic_add(stats.rays, rays);
}

/// A block of rich shading fills a multiprocessor, since warps that start together fetch its code once for all of them.
constexpr uint32_t shading_block_size(Detail detail) {
  return detail == Detail::plain ? block_size : largest_block_size;
}

/// The bounds leave each thread 96 registers, or 128. More would spill less, but lose more in occupancy.
template <Detail detail>
__global__ void __launch_bounds__(shading_block_size(detail), detail == Detail::plain ? 5 : 1)
    shade(const __grid_constant__ Batch batch) {
  announce(batch, Stage::shade);
  QueuedPath queued{};
  kernel::Shading shading;
  if (thread_index() < batch.path_count) {
    const uint32_t index = batch.path_to_shade(thread_index());
    const kernel::Hit hit = batch.hits[index];
    queued = batch.paths.load(index, batch.bounce, batch.scene, detail);
    work_on([&] { return queued.slot; });
    shading = kernel::shade<detail>(batch.scene, batch.sample_of(queued.slot), hit, queued.path);
    if (!is_zero(shading.emitted)) batch.add_radiance(queued.slot, shading.emitted);
    if (shading.is_background) batch.results[queued.slot].is_background = 1;
  }
  if constexpr (detail >= Detail::media) count_rays(*batch.stats, shading.casts);
  const Places places = reserve(*batch.counters, shading);
  if (shading.continues) batch.next_paths.store(places.path, queued.path, queued.slot, detail);
  if (shading.has_shadow_ray()) batch.shadows.store(places.shadow, shading, queued.slot);
}

template <Detail detail>
Launch shade_launch(const Batch& batch) {
  return {shade<detail>, {batch.path_count, shading_block_size(detail)}};
}

}  // namespace
}  // namespace twinray::cuda
