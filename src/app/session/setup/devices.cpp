#include "app/session/setup/devices.h"

#include <fmt/format.h>

#include "base/error.h"

namespace twinray {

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
