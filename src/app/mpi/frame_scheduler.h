#pragma once

#include "app/mpi/world.h"
#include "app/session/job/run_job.h"

namespace twinray::mpi {

/// Makes this rank's scheduler for an image sequence. Every rank must make one. Rank 0 assigns images to the ranks,
/// itself included, as they become free, and each rank writes its own files. After the start, a rank that fails leaves
/// the remaining images to the others, and the images that a frozen rank has not finished are assigned again.
std::unique_ptr<FrameScheduler> make_frame_scheduler(const World& world);

}  // namespace twinray::mpi
