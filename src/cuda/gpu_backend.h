#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "render/device/backend.h"

// The interface through which the rest of the program uses CUDA. A build without the toolkit has these functions too.
// Each of them, and each function of the back end, leaves the thread's current CUDA device as it was.

namespace twinray::cuda {

/// Returns why a GPU cannot be used and what to do about it, or nothing if it can. It initialises no other GPU.
std::optional<std::string> find_problem(uint32_t index = 0);

/// Returns the UUID of each GPU that is visible to CUDA, without creating a context on any.
std::vector<std::string> visible_gpus();

struct GpuOptions {
  uint32_t index = 0;           ///< The index among the devices that are visible to CUDA.
  uint64_t memory_cap = 0;      ///< The most bytes that the back end may allocate, or 0 for no limit.
  bool checks_indices = false;  ///< Whether to run the kernels that check every index.
};

/// Makes the back end for a GPU. Throws DeviceError if find_problem() finds one.
std::unique_ptr<Backend> make_gpu_backend(const GpuOptions& options);

/// Allocates memory on a usable GPU. It belongs to no back end, and counts towards no cap. Throws DeviceError.
std::shared_ptr<void> allocate(uint32_t gpu_index, uint64_t bytes);

/// Allocates host memory that a usable GPU can copy to at full speed. That is slow, so reuse it. Throws DeviceError.
std::shared_ptr<void> allocate_pinned(uint32_t gpu_index, uint64_t bytes);

}  // namespace twinray::cuda
