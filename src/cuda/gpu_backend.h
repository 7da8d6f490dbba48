#pragma once

#include <memory>
#include <optional>

#include "render/backend.h"

// All that the rest of the program sees of CUDA. A build without the toolkit has these functions too.

namespace twinray::cuda {

/// Why the GPU cannot be used and what to do about it, or nothing if it can. The first call starts CUDA.
std::optional<std::string> find_problem();

/// On the first device that CUDA shows. `memory_cap` bounds its allocations, in bytes; 0 is no cap.
/// Throws DeviceError if there is a problem.
std::unique_ptr<Backend> make_gpu_backend(uint64_t memory_cap);

}  // namespace twinray::cuda
