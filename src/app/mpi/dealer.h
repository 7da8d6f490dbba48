#pragma once

#include "app/cli/job/job.h"
#include "app/mpi/link.h"

namespace twinray::mpi {

/// Rank 0 deals the images to the ranks as they become free, itself among them, and each writes its own files. Every
/// rank must make one. Once they have started, a rank that fails leaves the rest of the images to the others.
std::unique_ptr<cli::Dealer> make_dealer(const World& world);

}  // namespace twinray::mpi
