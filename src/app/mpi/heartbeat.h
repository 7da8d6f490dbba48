#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <thread>
#include <vector>

namespace twinray::mpi {

/// Detects frozen ranks, which MPI cannot tell from busy ones. A thread of each rank exchanges small messages with rank
/// 0, whatever its other threads are doing.
class Heartbeat {
 public:
  /// All ranks must make one.
  Heartbeat(int rank, int size);

  /// Whether the peer has been silent for too long. Once it has, it counts as frozen for good.
  bool is_frozen(int peer) const { return is_frozen_[peer]; }

  /// Runs `trace_tile`, which should take a fraction of a second. If it takes longer than the timeout, as when a GPU
  /// hangs, this rank stops sending heartbeats and so counts as frozen. The first tile may take ten times as long,
  /// since the driver may have to compile kernels.
  void watch(const std::function<void()>& trace_tile);
  void set_tile_timeout(double seconds);

  /// Waits until every rank has called this with its exit status, or is frozen. If one is frozen, MPI_Finalize() would
  /// never return, so this returns the status with which to abort the job.
  std::optional<int> finish(int status);

 private:
  struct Peer {
    int rank;
    int state;  ///< The state in the peer's last message.
    /// Silence is counted in beats, not seconds, so that suspending the whole job freezes no rank.
    int silent_beats = 0;
  };

  void run();
  void send(int state) const;
  void listen();
  bool is_any_frozen() const;

  int rank_;
  std::vector<Peer> peers_;
  std::vector<std::atomic<bool>> is_frozen_;  ///< Indexed by rank.
  std::atomic<int> own_state_;
  int64_t beats_per_tile_ = 0;
  bool has_traced_ = false;
  std::atomic<int64_t> beats_left_;  ///< The beats until the tile that is being watched counts as hung.
  std::jthread thread_;
};

}  // namespace twinray::mpi
