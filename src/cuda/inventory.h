#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/math/vector.h"

// What `render selftest` asks about the machine's GPUs. A build without the toolkit has these functions too.

namespace twinray::cuda {

struct Inventory {
  /// The CUDA Toolkit's version and the architectures that were compiled for. It is empty in a build without CUDA.
  std::string toolkit;
  std::string driver;  ///< The driver's version, or empty if there is no driver.

  /// For each device: its name, architecture and memory, and which of the built code it runs.
  std::vector<std::string> devices;
};

Inventory take_inventory();

/// An ArithmeticProbe that runs on the given GPU. Throws DeviceError.
std::vector<double> operate_on_gpu(uint32_t device, std::span<const Vec2> arguments);

}  // namespace twinray::cuda
