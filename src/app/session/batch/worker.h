#pragma once

#include "app/session/batch/options.h"

namespace twinray {

/// Renders the models that the supervisor sends, each on a thread of its own. The process ends with the supervisor.
[[noreturn]] void run_batch_worker(const BatchOptions& options);

}  // namespace twinray
