#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdint>

#include "cuda/runtime/check.h"

namespace twinray::cuda {

/// Makes a device the thread's current one while it lives, and then restores the context that was current before, or
/// the lack of one. That context may be another library's, such as PyTorch's.
class ScopedDevice {
 public:
  /// The constructor does not throw, so that destructors can use it. status() tells whether it succeeded.
  explicit ScopedDevice(uint32_t index);
  ScopedDevice(const ScopedDevice&) = delete;
  ScopedDevice& operator=(const ScopedDevice&) = delete;
  ~ScopedDevice();

  cudaError_t status() const { return status_; }

 private:
  CUcontext earlier_ = nullptr;
  cudaError_t status_;
};

/// Calls `work` with the device current, and returns its result. Throws DeviceError if the device cannot be selected.
auto on_device(uint32_t index, auto work) {
  const ScopedDevice device(index);
  check(device.status(), "being selected");
  return work();
}

}  // namespace twinray::cuda
