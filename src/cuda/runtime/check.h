#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace twinray::cuda {

/// Throws DeviceError, naming what was being done, unless the call succeeded. `doing` completes "the GPU failed while".
void check(cudaError_t status, std::string_view doing);

}  // namespace twinray::cuda
