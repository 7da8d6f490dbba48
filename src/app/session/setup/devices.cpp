#include "app/session/setup/devices.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace twinray {

DeviceSelection select_devices(std::vector<DeviceName> names) {
  std::ranges::stable_partition(names, [](const DeviceName& name) { return name.device == Device::gpu; });
  DeviceSelection selection;
  for (const auto& [device, index] : names) {
    if (device == Device::cpu || index) {
      selection.devices.push_back({device, index.value_or(0)});
      continue;
    }
    const size_t count = visible_gpus().size();
    for (uint32_t gpu = 0; gpu < count; ++gpu) {
      if (const std::optional<std::string> problem = find_gpu_problem(gpu)) {
        selection.warnings.push_back(fmt::format("going on without GPU {}: {}", gpu, *problem));
      } else {
        selection.devices.push_back({Device::gpu, gpu});
      }
    }
  }
  if (selection.devices.empty()) selection.devices.push_back({Device::gpu});
  return selection;
}

DeviceChoice::DeviceChoice(std::optional<Device> wanted, uint32_t gpu_index) : wanted_(wanted) {
  if (wanted != Device::cpu) gpu_problem_ = std::async(std::launch::async, find_gpu_problem, gpu_index);
}

Device DeviceChoice::settle(const Reporter& reporter) {
  if (wanted_ == Device::cpu) return Device::cpu;
  const std::optional<std::string> problem = gpu_problem_.get();
  if (!problem) return Device::gpu;
  if (wanted_ == Device::gpu) throw DeviceError("the GPU cannot be used: " + *problem);
  reporter.say("Using the CPU, as the GPU cannot be used: " + *problem);
  return Device::cpu;
}

std::string describe_device(const Renderer& renderer) {
  const std::string name = renderer.device_name();
  if (name.find(" + ") != std::string::npos) return fmt::format("devices ({})", name);
  return fmt::format("{} ({})", name_of(renderer.device()), name);
}

}  // namespace twinray
