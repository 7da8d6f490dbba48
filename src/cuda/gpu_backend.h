#pragma once

#include <memory>
#include <optional>

#include "render/backend.h"

// All that the rest of the program sees of CUDA. A build without the toolkit has these functions too.

namespace twinray::cuda {

/// Why the GPU cannot be used and what to do about it, or nothing if it can. The first call starts CUDA.
std::optional<std::string> find_problem();

/// 0 if there is a problem.
uint32_t count_gpus();

struct GpuOptions {
  uint32_t index = 0;       ///< Among the devices that CUDA shows.
  uint64_t memory_cap = 0;  ///< Bounds its allocations, in bytes; 0 is no cap.
  bool checks_indices = false;
};

/// Throws DeviceError if there is a problem.
std::unique_ptr<Backend> make_gpu_backend(const GpuOptions& options);

/// Memory on a usable GPU that belongs to no back end, and is outside their caps. Both throw DeviceError.
std::shared_ptr<void> allocate(uint32_t gpu_index, uint64_t bytes);
void download(std::span<std::byte> target, const void* source);

}  // namespace twinray::cuda
