#define TWINRAY_STANDARD_KERNELS

#include "cuda/wavefront/film_kernels.cuh"
#include "cuda/wavefront/shade_kernels.cuh"
#include "cuda/wavefront/sort_kernel.cuh"
#include "render/kernel/integrator/schedule.h"

namespace twinray::cuda {
namespace {

/// Traces the last paths of a batch to their ends, with one thread for each. It takes as long as the longest path, so
/// it may use all registers.
template <KernelFeatures features>
__global__ void __launch_bounds__(block_size, 2) finish(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::finish);
  uint32_t rays = 0;
  if (thread_index() < batch.path_count) {
    const kernel::Path path = batch.load_path(batch.paths, thread_index(), batch.features);
    kernel::SampleResult result = batch.results[path.slot];
    kernel::TrainingLog log = batch.is_training() ? batch.load_log(path.slot) : kernel::TrainingLog({});
    rays = kernel::finish_path<features>(batch.scene, batch.sample_of(path.slot), path, result,
                                         batch.is_training() ? &log : nullptr);
    batch.results[path.slot] = result;
    if (batch.is_training()) batch.store_log(path.slot, log);
  }
  count_rays(*batch.stats, rays);
}

Launch finish_launch(const Batch& batch) {
  const bool is_common = has(KernelFeatures::common_interior, batch.features);
  return {is_common ? finish<KernelFeatures::common_interior> : finish<KernelFeatures::surfaces_and_media>,
          {batch.path_count}};
}

Launch choose(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  if (!has(KernelFeatures::standard, batch.features)) {
    if (const auto launch = complete_launch(stage, batch, multiprocessors)) return *launch;
    if (const auto launch = extended_launch(stage, batch, multiprocessors)) return *launch;
  } else if (stage == Stage::shade && batch.is_training()) {
    return training_shade_launch(batch);
  } else if (has(batch.features, KernelFeatures::motion)) {
    if (const auto launch = motion_launch(stage, batch, multiprocessors)) return *launch;
  } else if (has(batch.features, KernelFeatures::media) || stage == Stage::transmit) {
    if (const auto launch = media_launch(stage, batch)) return *launch;
  }
  switch (stage) {
    case Stage::generate: return generate_launch<kernel::StaticTime>(batch);
    case Stage::camera: return camera_launch(batch);
    case Stage::intersect:
    case Stage::shadow: return static_trace_launch(stage, batch, multiprocessors);
    case Stage::sort: return sort_launch(batch);
    case Stage::finish: return finish_launch(batch);
    case Stage::debug_sample:
    case Stage::postprocess:
    case Stage::occlusion:
    case Stage::accumulate_layers:
    case Stage::accumulate: return film_launch(stage, batch);
    case Stage::media:
    case Stage::transmit:
    case Stage::shade: break;
  }
  if (batch.features == KernelFeatures::product_shots) return product_shade_launch(batch);
  return kernel::with_compiled_set(batch.features, [&](auto set) {
    // The other sets have been dealt with above.
    constexpr bool is_for_surfaces = has(KernelFeatures::all_surfaces, decltype(set)::value);
    return shade_launch<is_for_surfaces ? decltype(set)::value : KernelFeatures::all_surfaces>(batch);
  });
}

}  // namespace

const Kernels fast_kernels{choose};

cudaError_t probe_kernels(cudaFuncAttributes& attributes) {
  return cudaFuncGetAttributes(&attributes, generate<kernel::StaticTime>);
}

}  // namespace twinray::cuda
