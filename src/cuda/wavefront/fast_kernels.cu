#include "cuda/wavefront/film_kernels.cuh"
#include "cuda/wavefront/shade_kernels.cuh"
#include "cuda/wavefront/sort_kernel.cuh"

namespace twinray::cuda {
namespace {

/// It has so few paths that one detail serves for every scene that holds still.
__global__ void __launch_bounds__(block_size) finish(const __grid_constant__ Batch batch) {
  announce(batch, Stage::finish);
  uint32_t rays = 0;
  if (thread_index() < batch.path_count) {
    const auto [path, slot] = batch.paths.load(thread_index(), batch.bounce, batch.scene, batch.scene.detail);
    kernel::SampleResult result = batch.results[slot];
    rays = kernel::finish_path<Detail::media>(batch.scene, batch.sample_of(slot), path, result);
    batch.results[slot] = result;
  }
  count_rays(*batch.stats, rays);
}

Launch choose(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  if (batch.scene.detail == Detail::motion) {
    if (const auto launch = fast_motion_launch(stage, batch, multiprocessors)) return *launch;
  }
  switch (stage) {
    case Stage::generate: return {generate<kernel::StaticTime>, {batch.path_count}};
    case Stage::intersect:
    case Stage::shadow: return fast_trace_launch(stage, batch, multiprocessors);
    case Stage::sort: return sort_launch(batch);
    case Stage::shade:
      if (batch.scene.detail == Detail::plain) return shade_launch<Detail::plain>(batch);
      return batch.scene.detail == Detail::rich ? shade_launch<Detail::rich>(batch)
                                                : shade_launch<Detail::media>(batch);
    case Stage::finish: return {finish, {batch.path_count}};
    default: return film_launch(stage, batch);
  }
}

}  // namespace

const Kernels fast_kernels{choose};

cudaError_t probe_kernels(cudaFuncAttributes& attributes) {
  return cudaFuncGetAttributes(&attributes, generate<kernel::StaticTime>);
}

}  // namespace twinray::cuda
