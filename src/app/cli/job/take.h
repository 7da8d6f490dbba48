#pragma once

#include "app/cli/common/outputs.h"
#include "app/cli/job/file_queue.h"
#include "app/cli/job/production.h"
#include "app/cli/job/sequence.h"

namespace twinray::cli {

/// Renders one image, from its checkpoint if there is one, and queues its files. Returns whether it is complete.
bool take(Production& production, const Shot& shot, const Outputs& outputs, FileQueue& files);

}  // namespace twinray::cli
