#define TWINRAY_STANDARD_KERNELS

#include "cuda/wavefront/motion_kernels.cuh"

namespace twinray::cuda {

std::optional<Launch> motion_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  if (batch.features == KernelFeatures::media_in_motion)
    return launch_with_motion<KernelFeatures::media_in_motion>(stage, batch, multiprocessors);
  return batch.features == KernelFeatures::standard
             ? launch_with_motion<KernelFeatures::standard>(stage, batch, multiprocessors)
             : launch_with_motion<KernelFeatures::surfaces_in_motion>(stage, batch, multiprocessors);
}

}  // namespace twinray::cuda
