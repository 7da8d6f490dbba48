#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "render/device/backend.h"

// All that the rest of the program sees of CUDA. A build without the toolkit has these functions too. Each of them,
// and each function of the back end, leaves the thread's current CUDA device as it was.

namespace twinray::cuda {

/// Why this GPU cannot be used and what to do about it, or nothing if it can. It starts CUDA on this one alone.
std::optional<std::string> find_problem(uint32_t index = 0);

/// The UUID of each GPU that CUDA shows. It starts none of them.
std::vector<std::string> visible_gpus();

struct GpuOptions {
  uint32_t index = 0;       ///< Among the devices that CUDA shows.
  uint64_t memory_cap = 0;  ///< Bounds its allocations, in bytes; 0 is no cap.
  bool checks_indices = false;
};

/// Throws DeviceError if there is a problem.
std::unique_ptr<Backend> make_gpu_backend(const GpuOptions& options);

/// Memory on a usable GPU that belongs to no back end, and is outside their caps. Both throw DeviceError.
std::shared_ptr<void> allocate(uint32_t gpu_index, uint64_t bytes);
void download(uint32_t gpu_index, std::span<std::byte> target, const void* source);

}  // namespace twinray::cuda
