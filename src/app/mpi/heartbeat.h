#pragma once

#include <atomic>
#include <optional>
#include <thread>
#include <vector>

namespace twinray::mpi {

/// Tells a frozen rank from a busy one, which MPI does not. A thread of each rank exchanges small messages with rank
/// 0, whatever its other threads are doing.
class Heartbeat {
 public:
  /// All ranks must make one.
  Heartbeat(int rank, int size);

  /// Whether the peer has been silent for too long. Once it has, it counts as frozen for good.
  bool is_frozen(int peer) const { return is_frozen_[peer]; }

  /// For a peer whose process lives, but whose work hangs.
  void give_up_on(int peer) const;

  /// Waits until every rank has come this far, with the status that it will exit with, or is frozen. If one is frozen,
  /// MPI_Finalize() would never return; then this gives the status with which to abort the job.
  std::optional<int> finish(int status);

 private:
  struct Peer {
    int rank;
    int state;             ///< As of its last message.
    int silent_beats = 0;  ///< Counted, not timed, so that suspending the whole job freezes nobody.
  };

  void run();
  void send(int state) const;
  void listen();

  int rank_;
  std::vector<Peer> peers_;
  mutable std::vector<std::atomic<bool>> is_frozen_;  ///< By rank.
  std::atomic<int> own_state_;
  std::jthread thread_;
};

}  // namespace twinray::mpi
