#pragma once

#include "app/session/batch/options.h"
#include "app/session/job/run_job.h"

namespace twinray {

/// Runs `render batch`, or one of its workers. A scheduler shares the models with other processes, and `is_first` says
/// whether this is the one among them that reports on the whole.
ExitStatus run_batch(const BatchOptions& options, FrameScheduler* scheduler = nullptr, bool is_first = true);

}  // namespace twinray
