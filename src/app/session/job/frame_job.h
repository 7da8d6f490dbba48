#pragma once

#include "app/session/job/file_queue.h"
#include "app/session/job/render_job.h"
#include "app/session/job/sequence.h"
#include "app/session/output/outputs.h"

namespace twinray {

/// Renders one image, from its checkpoint if there is one, and queues its files. Returns whether the work is done:
/// the image is complete, or is a single image that was to be rendered for a set time.
bool render_frame(RenderJob& render_job, const FrameSpec& spec, const Outputs& outputs, FileQueue& files);

}  // namespace twinray
