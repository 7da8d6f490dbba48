#include "cuda/fused_kernels.h"

#include "cuda/arithmetic_kernel.cuh"
#include "cuda/wavefront/shade_kernels.cuh"

namespace twinray::cuda {
namespace {

Launch choose(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  return stage == Stage::shade ? shade_launch<KernelFeatures::basic>(batch)
                               : fast_kernels.choose(stage, batch, multiprocessors);
}

}  // namespace

const Kernels fused_kernels{choose};

std::vector<double> calculate_fused(std::span<const Vec2> arguments) { return calculate(arguments); }

}  // namespace twinray::cuda
