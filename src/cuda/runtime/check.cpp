#include "cuda/runtime/check.h"

#include <fmt/format.h>

#include "base/error.h"

namespace twinray::cuda {

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // Clears the error, or the next launch would report it again.
  throw DeviceError(
      fmt::format("the GPU failed while {}: {} ({})", doing, cudaGetErrorString(status), cudaGetErrorName(status)));
}

}  // namespace twinray::cuda
