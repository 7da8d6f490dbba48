#include "cuda/arithmetic_kernel.cuh"
#include "cuda/inventory.h"
#include "cuda/runtime/scoped_device.h"

namespace twinray::cuda {

std::vector<double> operate_on_gpu(uint32_t device, std::span<const Vec2> arguments) {
  return on_device(device, [&] { return calculate(arguments); });
}

}  // namespace twinray::cuda
