#define TWINRAY_STANDARD_KERNELS

#include "cuda/wavefront/media_kernels.cuh"

namespace twinray::cuda {

std::optional<Launch> media_launch(Stage stage, const Batch& batch) {
  return launch_for_features<KernelFeatures::surfaces_and_media>(stage, batch);
}

}  // namespace twinray::cuda
