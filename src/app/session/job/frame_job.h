#pragma once

#include "app/session/job/file_queue.h"
#include "app/session/job/render_job.h"
#include "app/session/job/sequence.h"
#include "app/session/output/outputs.h"

namespace twinray {

/// Renders one image, from its checkpoint if there is one, and queues its files. Returns whether the work is done:
/// the image is complete, or is a lone one that was to be rendered for a set time.
bool take(RenderJob& render_job, const Shot& shot, const Outputs& outputs, FileQueue& files);

}  // namespace twinray
