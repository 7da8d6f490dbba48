#pragma once

#include <vector>

#include "app/flags/argument_parser.h"
#include "app/session/job/options.h"

namespace twinray {

/// Adds the flags for AOVs and denoising, which both `render` and `render merge` take.
void add_result_flags(Command& command, RenderOptions& options, JobOptions& job);

/// Adds the flags for all of JobOptions, and returns them. Call it after add_render_flags(), since some of them
/// exclude flags that it adds.
std::vector<Flag> add_job_flags(Command& command, RenderOptions& options, JobOptions& job);

Flag add_noise_threshold_flag(Command& command, JobOptions& job);

}  // namespace twinray
