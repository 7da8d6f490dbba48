#pragma once

#include <tbb/global_control.h>

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "app/session/renderer/renderer.h"
#include "app/session/setup/console.h"

namespace twinray {

/// One entry of a list of devices, such as that of --devices.
struct DeviceName {
  Device device;
  std::optional<uint32_t> index;  ///< The index of a GPU. If it is absent, the entry means every usable GPU.
};

struct DeviceSelection {
  /// The GPUs come first, since the first device also builds the BVH and denoises. If the names leave no device, this
  /// holds the first GPU, which then fails to start with its own reason.
  std::vector<DeviceId> devices;
  std::vector<std::string> warnings;  ///< One for each GPU that was left out as unusable.
};

DeviceSelection select_devices(std::vector<DeviceName> names);

/// Chooses between the CPU and the GPU. Starting CUDA can take a second, so it goes on in another thread from
/// construction, while the caller loads the scene. If the CPU was asked for, CUDA is never touched.
class DeviceChoice {
 public:
  explicit DeviceChoice(std::optional<Device> wanted, uint32_t gpu_index = 0);

  /// Call it once. If the GPU cannot be used, this throws DeviceError where it was asked for, and otherwise says why.
  Device settle(const Reporter& reporter);

 private:
  std::optional<Device> wanted_;
  std::future<std::optional<std::string>> gpu_problem_;
};

/// Holds all parallel work in the process, loading and saving included, to DeviceOptions::threads while it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(const DeviceOptions& options) {
    if (options.threads != 0) control_.emplace(tbb::global_control::max_allowed_parallelism, options.threads);
  }

 private:
  std::optional<tbb::global_control> control_;
};

/// Returns a description such as "CPU (16 threads)".
std::string describe_device(const Renderer& renderer);

}  // namespace twinray
