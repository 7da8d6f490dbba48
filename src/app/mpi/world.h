#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/mpi/heartbeat.h"
#include "app/mpi/link.h"

namespace twinray::mpi {

/// MPI, from its start until finish(). Any thread may use it. A failure of MPI ends the whole job.
class World {
 public:
  /// Throws DeviceError if this MPI has no threads.
  World();

  Link link_to(int peer) const { return {peer, heartbeat_.value()}; }
  Heartbeat& heartbeat() const { return heartbeat_.value(); }

  // All ranks must call each of these.

  /// For how many ranks the condition holds.
  static int count(bool condition);

  /// Each rank's list of words, which must hold no white space.
  std::vector<std::vector<std::string>> gather(const std::vector<std::string>& words) const;

  /// Ends MPI. If a rank is frozen, it ends the whole job with this status, and does not return.
  void finish(int status);

  int rank = 0;
  int size = 0;

 private:
  mutable std::optional<Heartbeat> heartbeat_;
};

}  // namespace twinray::mpi
