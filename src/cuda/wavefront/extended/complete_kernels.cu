#include "cuda/wavefront/film_kernels.cuh"
#include "cuda/wavefront/motion_kernels.cuh"

namespace twinray::cuda {

std::optional<Launch> complete_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  if (stage == Stage::debug_sample || stage == Stage::occlusion) return film_launch(stage, batch);
  if (batch.features != KernelFeatures::all) return std::nullopt;
  if (stage == Stage::shade && batch.is_training()) return shade_launch<KernelFeatures::all, true>(batch);
  return launch_with_motion<KernelFeatures::all>(stage, batch, multiprocessors);
}

}  // namespace twinray::cuda
