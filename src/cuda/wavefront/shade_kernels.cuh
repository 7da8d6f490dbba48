#pragma once

#include <cooperative_groups/reduce.h>

#include "cuda/wavefront/fault_report.cuh"
#include "render/kernel/integrator/path.h"

namespace twinray::cuda {
namespace {

/// Starts a path at the camera for each new slot, and clears its result.
template <typename TimePolicy>
__global__ void generate(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::generate);
  const uint32_t index = batch.first_camera_path + thread_index();
  if (index >= batch.path_count) return;
  const uint32_t slot = batch.first_new_slot + thread_index();
  note_slot([&] { return slot; });
  kernel::Path path = kernel::start_path<TimePolicy>(batch.scene, batch.sample_of(slot));
  path.slot = slot;
  batch.paths.store_camera_path(index, path, batch.queued(batch.features));
  batch.results[slot] = {};
  if (batch.is_training()) batch.log_sizes[slot] = 0;
}

template <typename TimePolicy>
Launch generate_launch(const Batch& batch) {
  return {generate<TimePolicy>, {batch.path_count - batch.first_camera_path}};
}

/// Where a thread writes its path and its shadow ray in the output queues.
struct QueueIndices {
  uint32_t path, shadow;
};

// The next two functions work among whichever lanes arrive together, and must not wait for the whole warp. After code
// as deeply nested as shading, nvcc 13.0 can assume that the warp has reconverged when it has not, and drop that wait.

/// Reserves room in both output queues, with one atomic operation for several lanes.
__device__ QueueIndices reserve(Counters& counters, const kernel::ShadeResult& shading) {
  const uint32_t lanes = __activemask();
  const uint32_t leader = __ffs(lanes) - 1;
  const uint32_t paths = __ballot_sync(lanes, shading.continues);
  const uint32_t shadows = __ballot_sync(lanes, shading.has_shadow_ray());
  Atomic64 before = 0;
  if (lane_index() == leader && (paths | shadows) != 0) {
    before = atomicAdd(reinterpret_cast<Atomic64*>(&counters), Atomic64{count_bits(shadows)} << 32 | count_bits(paths));
  }
  before = __shfl_sync(lanes, before, leader);
  return {static_cast<uint32_t>(before) + rank_among(paths), static_cast<uint32_t>(before >> 32) + rank_among(shadows)};
}

/// Adds a thread's rays to the statistics, with one atomic operation for several lanes.
__device__ void count_rays(kernel::TraceStats& stats, uint32_t rays) {
  const auto lanes = cooperative_groups::coalesced_threads();
  rays = cooperative_groups::reduce(lanes, rays, cooperative_groups::plus<uint32_t>());
  if (lanes.thread_rank() == 0 && rays > 0) atomic_add(stats.rays, rays);
}

/// Returns the threads in a block of the shading kernel. Beyond the basic features, one block fills a multiprocessor,
/// since warps that start together then fetch the kernel's large code once for all of them. Persistent warps drift
/// apart, and are up to twice as slow.
constexpr uint32_t shading_block_size(KernelFeatures features) {
  constexpr uint32_t registers_per_multiprocessor = 1U << 16;
  constexpr uint32_t registers_per_thread = 128;
  return has(features, KernelFeatures::general_materials) ? registers_per_multiprocessor / registers_per_thread
                                                          : block_size;
}

/// Shades one bounce of each path. The launch bounds leave each thread 80 registers with the basic features, and 128
/// otherwise. More registers would spill less, but lose more in occupancy.
template <KernelFeatures features, bool is_training>
__global__ void __launch_bounds__(shading_block_size(features),
                                  has(features, KernelFeatures::general_materials) ? 1 : 6)
    shade(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::shade);
  kernel::Path path;
  kernel::ShadeResult shaded;
  if (thread_index() < batch.path_count) {
    const uint32_t index = batch.path_to_shade(thread_index());
    const kernel::Hit hit = batch.hits[index];
    path = batch.load_path(batch.paths, index, features);
    note_slot([&] { return path.slot; });
    kernel::Bounce<features> vertex(batch.scene, batch.sample_of(path.slot), path,
                                    batch.load_layers(path.slot, features));
    shaded = vertex.shade(hit);
    if constexpr (is_training) {
      kernel::TrainingLog log = batch.load_log(path.slot);
      log.add(vertex.record().training, shaded.emitted);
      batch.store_log(path.slot, log);
    } else {
      if (!is_zero(shaded.emitted)) batch.add_radiance(path.slot, shaded.emitted);
      if (shaded.is_background) batch.results[path.slot].is_background = 1;
    }
  }

  const QueueIndices indices = reserve(*batch.counters, shaded);
  if (shaded.continues) batch.next_paths.store(indices.path, path, batch.queued(features));
  if (shaded.has_shadow_ray()) batch.shadows.store(indices.shadow, shaded.shadow, features);
}

template <KernelFeatures features, bool is_training = false>
Launch shade_launch(const Batch& batch) {
  return {shade<features, is_training>, {batch.path_count, shading_block_size(features)}};
}

}  // namespace
}  // namespace twinray::cuda
