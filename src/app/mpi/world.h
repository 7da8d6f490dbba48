#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/mpi/heartbeat.h"
#include "app/mpi/link.h"

namespace twinray::mpi {

/// Owns MPI_COMM_WORLD, from construction until finish(). Any thread may use it. A failure of MPI ends the whole job.
class World {
 public:
  /// Throws DeviceError if the MPI library lacks MPI_THREAD_MULTIPLE.
  World();

  Link link_to(int peer) const { return {peer, heartbeat_.value()}; }
  Heartbeat& heartbeat() const { return heartbeat_.value(); }

  // The following functions are collective: all ranks must call them.

  /// Returns the number of ranks for which the condition holds.
  static int count(bool condition);

  /// Returns every rank's list of words. The words must hold no white space.
  std::vector<std::vector<std::string>> gather(const std::vector<std::string>& words) const;

  /// Ends MPI. If a rank is frozen, it ends the whole job with this status, and does not return.
  void finish(int status);

  int rank = 0;
  int size = 0;

 private:
  mutable std::optional<Heartbeat> heartbeat_;
};

}  // namespace twinray::mpi
