#pragma once

#include <memory>

#include "render/device/backend.h"

namespace twinray {

/// Reads the flat scene in place, and traces on all threads of the caller's oneTBB arena.
std::unique_ptr<Backend> make_cpu_backend(bool checks_indices = false);

}  // namespace twinray
