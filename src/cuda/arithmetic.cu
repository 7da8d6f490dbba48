#include "cuda/inventory.h"
#include "cuda/kernels/arithmetic.cuh"

namespace twinray::cuda {

std::vector<double> operate_on_gpu(uint32_t device, std::span<const Vec2> arguments) {
  check(cudaSetDevice(static_cast<int>(device)), "being selected");
  return calculate(arguments);
}

}  // namespace twinray::cuda
