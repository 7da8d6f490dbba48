#pragma once

#include <atomic>
#include <functional>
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

  /// Runs one pass of tracing, which should take a fraction of a second. Once it has taken longer than the timeout, as
  /// it does if a GPU hangs, this rank falls silent, and so counts as frozen. The first may take ten times as long,
  /// since the driver may have to compile kernels.
  void watch(const std::function<void()>& pass);
  void set_pass_timeout(double seconds);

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
  bool is_any_frozen() const;

  int rank_;
  std::vector<Peer> peers_;
  std::vector<std::atomic<bool>> is_frozen_;  ///< By rank.
  std::atomic<int> own_state_;
  int64_t beats_per_pass_ = 0;
  bool has_traced_ = false;
  std::atomic<int64_t> beats_left_;  ///< Until the pass that is being watched counts as hung.
  std::jthread thread_;
};

}  // namespace twinray::mpi
