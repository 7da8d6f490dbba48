#pragma once

#include <memory>

#include "render/device/backend.h"

namespace twinray {

/// Makes the CPU back end. It reads the flat scene without copying it, and traces on all threads of the caller's oneTBB
/// arena. With `checks_indices`, it uses the checked tracer.
std::unique_ptr<Backend> make_cpu_backend(bool checks_indices = false);

}  // namespace twinray
