#pragma once

#include <cuda_runtime_api.h>

#include <optional>
#include <string>

namespace twinray::cuda {

/// What was found in trying to start CUDA. Versions are 1000 * major + 10 * minor.
struct StartUp {
  cudaError_t status = cudaSuccess;  ///< Of the first step that failed.
  int driver_version = 0;            ///< 0 if there is no driver.
  int runtime_version = 0;
  std::optional<std::string> visible_devices;  ///< CUDA_VISIBLE_DEVICES, if it is set.
  std::string device_name;
  int architecture = 0;  ///< As in sm_90.
  uint32_t index = 0;    ///< Of the device that was asked for.
  int device_count = 0;
};

/// Such as "13.0".
std::string version_text(int version);

/// Creates this device's context and loads a kernel on it. It touches no other device.
StartUp start_cuda(uint32_t index);

/// The cause and the remedy, in place of CUDA's own texts, which mislead: a missing driver is "insufficient".
std::optional<std::string> diagnose(const StartUp& start_up);

}  // namespace twinray::cuda
