#include "cuda/diagnosis.h"

#include <fmt/format.h>

#include <cstdlib>

#include "cuda/kernels.h"

namespace twinray::cuda {

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

StartUp start_cuda() {
  StartUp result{.runtime_version = CUDART_VERSION};
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) result.visible_devices = visible;
  const auto succeeds = [&](cudaError_t status) { return (result.status = status) == cudaSuccess; };

  int count = 0;
  cudaDeviceProp properties{};
  if (succeeds(cudaDriverGetVersion(&result.driver_version)) && succeeds(cudaGetDeviceCount(&count)) &&
      succeeds(cudaGetDeviceProperties(&properties, 0))) {
    result.device_name = properties.name;
    result.architecture = 10 * properties.major + properties.minor;
    cudaFuncAttributes attributes{};
    if (succeeds(cudaSetDevice(0))) result.status = probe_kernels(attributes);
  }
  static_cast<void>(cudaGetLastError());
  return result;
}

std::optional<std::string> diagnose(const StartUp& start_up) {
  if (start_up.status == cudaSuccess) return std::nullopt;
  if (start_up.driver_version == 0) return "no NVIDIA driver was found; install one, or in a container pass the GPU in";

  switch (start_up.status) {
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
