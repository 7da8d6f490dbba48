#include "cuda/inventory.h"

#include <fmt/format.h>

#include <fstream>

#include "cuda/diagnosis.h"
#include "cuda/runtime/scoped_device.h"
#include "cuda/wavefront/kernels.h"

namespace twinray::cuda {
namespace {

std::string describe_device(int index) {
  cudaDeviceProp properties{};
  cudaFuncAttributes code{};
  cudaError_t status = cudaGetDeviceProperties(&properties, index);
  const ScopedDevice device(index);
  if (status == cudaSuccess) status = device.status();
  if (status == cudaSuccess) status = probe_kernels(code);
  static_cast<void>(cudaGetLastError());
  return fmt::format("{}, sm_{}{}, {} MiB; {}", properties.name, properties.major, properties.minor,
                     properties.totalGlobalMem >> 20,
                     status == cudaSuccess ? fmt::format("runs the code for compute_{}", code.ptxVersion)
                                           : cudaGetErrorString(status));
}

}  // namespace

Inventory take_inventory() {
  Inventory inventory{.toolkit =
                          fmt::format("{}, built for {}", version_text(CUDART_VERSION), TWINRAY_CUDA_ARCHITECTURES)};
  if (int version = 0; cudaDriverGetVersion(&version) == cudaSuccess && version != 0) {
    std::string module;
    std::getline(std::ifstream("/proc/driver/nvidia/version"), module);
    inventory.driver = fmt::format("for CUDA {}{}{}", version_text(version), module.empty() ? "" : "; ", module);
  }
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) count = 0;
  inventory.devices.resize(count);
  for (int index = 0; index < count; ++index) inventory.devices[index] = describe_device(index);
  static_cast<void>(cudaGetLastError());
  return inventory;
}

}  // namespace twinray::cuda
