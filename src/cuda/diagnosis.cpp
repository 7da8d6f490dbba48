#include "cuda/diagnosis.h"

#include <fmt/format.h>

#include <cstdlib>

#include "cuda/runtime/scoped_device.h"
#include "cuda/wavefront/kernels.h"

namespace twinray::cuda {

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

StartUp start_cuda(uint32_t index) {
  StartUp result{.runtime_version = CUDART_VERSION, .index = index};
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) result.visible_devices = visible;
  const auto succeeds = [&](cudaError_t status) { return (result.status = status) == cudaSuccess; };

  cudaDeviceProp properties{};
  if (succeeds(cudaDriverGetVersion(&result.driver_version)) && succeeds(cudaGetDeviceCount(&result.device_count)) &&
      succeeds(cudaGetDeviceProperties(&properties, static_cast<int>(index)))) {
    result.device_name = properties.name;
    result.architecture = 10 * properties.major + properties.minor;
    cudaFuncAttributes attributes{};
    if (const ScopedDevice device(index); succeeds(device.status())) result.status = probe_kernels(attributes);
  }
  static_cast<void>(cudaGetLastError());
  return result;
}

std::optional<std::string> diagnose(const StartUp& start_up) {
  if (start_up.status == cudaSuccess) return std::nullopt;
  if (start_up.driver_version == 0) return "no NVIDIA driver was found; install one, or in a container pass the GPU in";

  if (start_up.architecture > 0 && start_up.architecture < 75) {
    return fmt::format("the {} (sm_{}) is too old: Twinray needs a Turing card (sm_75) or a later one",
                       start_up.device_name, start_up.architecture);
  }

  switch (start_up.status) {
    case cudaErrorInvalidDevice:
      return fmt::format("there is no GPU {}: CUDA shows {}, counted from 0", start_up.index, start_up.device_count);
    case cudaErrorDevicesUnavailable:
    case cudaErrorMemoryAllocation:
      return fmt::format("GPU {} is full, or is reserved for another process; choose another with --devices",
                         start_up.index);
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
      return fmt::format("the NVIDIA driver supports CUDA {}, but this build needs {}; update the driver",
                         version_text(start_up.driver_version), version_text(start_up.runtime_version));
    case cudaErrorNoDevice:
      if (!start_up.visible_devices) return "the NVIDIA driver finds no GPU; check that nvidia-smi lists one";
      return fmt::format("CUDA_VISIBLE_DEVICES is \"{}\", which shows no GPU; unset it or name one",
                         *start_up.visible_devices);
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return fmt::format("this build has no code for the {} (sm_{}); build again with -DCMAKE_CUDA_ARCHITECTURES={}",
                         start_up.device_name, start_up.architecture, start_up.architecture);
    default:
      return fmt::format("CUDA did not start: {} ({}); check the GPU with nvidia-smi",
                         cudaGetErrorString(start_up.status), cudaGetErrorName(start_up.status));
  }
}

}  // namespace twinray::cuda
