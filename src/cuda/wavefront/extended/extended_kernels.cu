#include "cuda/wavefront/extended/trace_launch.h"
#include "cuda/wavefront/media_kernels.cuh"

namespace twinray::cuda {

std::optional<Launch> extended_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  if (stage == Stage::intersect || stage == Stage::shadow) return extended_trace_launch(stage, batch, multiprocessors);
  return launch_for_features<KernelFeatures::all_but_motion>(stage, batch);
}

}  // namespace twinray::cuda
