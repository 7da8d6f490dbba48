#pragma once

#include <cuda_runtime_api.h>

#include <optional>
#include <string>

namespace twinray::cuda {

/// The result of trying to initialise CUDA. Versions are 1000 * major + 10 * minor.
struct StartUp {
  cudaError_t status = cudaSuccess;  ///< The status of the first step that failed.
  int driver_version = 0;            ///< 0 if there is no driver.
  int runtime_version = 0;
  std::optional<std::string> visible_devices;  ///< CUDA_VISIBLE_DEVICES, if it is set.
  std::string device_name;
  int architecture = 0;  ///< The compute capability, such as 90 for sm_90.
  uint32_t index = 0;    ///< The index of the device that was asked for.
  int device_count = 0;
};

/// Formats a CUDA version, as in "13.0".
std::string version_text(int version);

/// Creates this device's context and loads a kernel on it. It touches no other device.
StartUp start_cuda(uint32_t index);

/// Returns the cause of a failed start-up and its remedy, or nothing after a success. CUDA's own messages mislead: they
/// call a missing driver "insufficient".
std::optional<std::string> diagnose(const StartUp& start_up);

}  // namespace twinray::cuda
