#pragma once

#include "app/cli/common/outputs.h"
#include "app/cli/job/file_queue.h"
#include "app/cli/job/production.h"
#include "app/cli/job/sequence.h"

namespace twinray::cli {

/// Renders one image, from its checkpoint if there is one, and queues its files. Returns whether the work is done:
/// the image is complete, or is a lone one that was to be rendered for a set time.
bool take(Production& production, const Shot& shot, const Outputs& outputs, FileQueue& files);

}  // namespace twinray::cli
