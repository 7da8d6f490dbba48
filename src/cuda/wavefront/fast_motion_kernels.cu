#include "cuda/wavefront/motion_kernels.cuh"

namespace twinray::cuda {

std::optional<Launch> fast_motion_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  return motion_launch(stage, batch, multiprocessors);
}

}  // namespace twinray::cuda
