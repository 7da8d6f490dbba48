#include "cuda/launch.cuh"
#include "cuda/stages.h"

namespace twinray::cuda {
namespace {

__global__ void generate(const __grid_constant__ Batch batch) {
  batch.announce(Stage::generate);
  const uint32_t slot = thread_index();
  if (slot >= batch.path_count) return;
  batch.paths.store(slot, kernel::start_path(batch.scene, batch.sample_of(slot)), slot);
  batch.radiance[slot] = {};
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

/// Five blocks to a multiprocessor leave each thread 96 registers. With fewer, spills cost more than occupancy gains.
__global__ void __launch_bounds__(block_size, 5) shade(const __grid_constant__ Batch batch) {
  batch.announce(Stage::shade);
  QueuedPath queued{};
  kernel::Shading shading;
  if (const uint32_t index = thread_index(); index < batch.path_count) {
    const kernel::Hit hit = batch.hits[index];
    queued = batch.paths.load(index, batch.bounce);
    shading = kernel::shade(batch.scene, batch.sample_of(queued.slot), hit, queued.path);
    if (!is_zero(shading.emitted)) batch.add_radiance(queued.slot, shading.emitted);
  }
  const Places places = reserve(*batch.counters, shading);
  if (shading.continues) batch.next_paths.store(places.path, queued.path, queued.slot);
  if (shading.has_shadow_ray()) batch.shadows.store(places.shadow, shading, queued.slot);
}

template <bool has_instances>
__global__ void __launch_bounds__(block_size) finish(const __grid_constant__ Batch batch) {
  batch.announce(Stage::finish);
  if (thread_index() >= batch.path_count) return;
  const auto [path, slot] = batch.paths.load(thread_index(), batch.bounce);
  Rgb radiance = batch.radiance[slot].vector;
  const uint32_t rays = kernel::finish_path<has_instances>(batch.scene, batch.sample_of(slot), path, radiance);
  batch.radiance[slot] = {radiance, 0};
  atomic_add(batch.tally->rays, rays);
}

}  // namespace

void launch_generate(const Batch& batch, cudaStream_t stream) {
  launch(generate, batch.path_count, stream, describe(Stage::generate), batch);
}

void launch_shade(const Batch& batch, cudaStream_t stream) {
  launch(shade, batch.path_count, stream, describe(Stage::shade), batch);
}

void launch_finish(const Batch& batch, cudaStream_t stream) {
  launch(batch.scene.instances.empty() ? finish<false> : finish<true>, batch.path_count, stream,
         describe(Stage::finish), batch);
}

}  // namespace twinray::cuda
