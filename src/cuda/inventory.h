#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/math/vector.h"

// What a self-test asks about the machine. A build without the toolkit has these functions too.

namespace twinray::cuda {

struct Inventory {
  std::string toolkit;  ///< Its version, and the architectures that were built for. Empty in a build without it.
  std::string driver;   ///< Empty if there is none.

  /// For each device: its name, architecture and memory, and which of the built code it runs.
  std::vector<std::string> devices;
};

Inventory take_inventory();

/// A ArithmeticProbe. Throws DeviceError.
std::vector<double> operate_on_gpu(uint32_t device, std::span<const Vec2> arguments);

}  // namespace twinray::cuda
