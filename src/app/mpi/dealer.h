#pragma once

#include "app/mpi/world.h"
#include "app/session/job/run_job.h"

namespace twinray::mpi {

/// Rank 0 deals the images to the ranks as they become free, itself among them, and each writes its own files. Every
/// rank must make one. Once they have started, a rank that fails leaves the rest of the images to the others, and those
/// that a frozen rank has not finished are dealt again.
std::unique_ptr<FrameScheduler> make_frame_scheduler(const World& world);

}  // namespace twinray::mpi
