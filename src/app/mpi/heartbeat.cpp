#include "app/mpi/heartbeat.h"

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <limits>
#include <numeric>
#include <utility>

#include "app/session/job/stop_signals.h"
#include "app/session/setup/console.h"

namespace twinray::mpi {
namespace {

using std::chrono_literals::operator""ms;

constexpr int beat_tag = 1;
constexpr auto beat_period = 20ms;
constexpr int beats_per_message = 20;
constexpr int64_t no_deadline = std::numeric_limits<int64_t>::max();

// A rank's state is its exit status once it has finished, or one of these.
constexpr int running = 256;
constexpr int dropped = 257;     ///< Rank 0 sends this to a rank that it has given up on.
constexpr int finalizing = 258;  ///< A rank's last message, sent before MPI_Finalize().

/// Returns how many silent beats make a peer count as frozen. Rank 0 gives up on another rank after 10 s, or 2 s once a
/// signal says that the job is about to be killed. Giving up on rank 0 ends the job, so that takes a minute.
int64_t timeout_beats(int peer) {
  return (peer == 0 ? 60'000ms : stop_signals::pending() ? 2000ms : 10'000ms) / beat_period;
}

}  // namespace

Heartbeat::Heartbeat(int rank, int size)
    : rank_(rank), is_frozen_(size), own_state_(running), beats_left_(no_deadline) {
  for (int peer = 0; peer < size; ++peer) {
    if ((peer == 0) != (rank == 0)) peers_.push_back({peer, running});
  }
  thread_ = std::jthread([this] { run(); });
}

void Heartbeat::set_tile_timeout(double seconds) {
  beats_per_tile_ = static_cast<int64_t>(std::chrono::duration<double>(std::min(seconds, 1e9)) / beat_period);
}

void Heartbeat::watch(const std::function<void()>& trace_tile) {
  beats_left_ = std::exchange(has_traced_, true) ? beats_per_tile_ : 10 * beats_per_tile_;
  try {
    trace_tile();
  } catch (...) {
    beats_left_ = no_deadline;
    throw;
  }
  beats_left_ = no_deadline;
}

bool Heartbeat::is_any_frozen() const {
  return std::ranges::any_of(peers_, [&](const Peer& peer) { return is_frozen(peer.rank); });
}

std::optional<int> Heartbeat::finish(int status) {
  own_state_ = status;
  thread_.join();
  if (!is_any_frozen()) return std::nullopt;
  for (const Peer& peer : peers_) {
    if (status == 0 && peer.state < running) status = peer.state;
  }
  return status;
}

void Heartbeat::run() {
  const auto all_live = [&](auto test) {
    return std::ranges::all_of(peers_, [&](const Peer& peer) { return is_frozen(peer.rank) || test(peer.state); });
  };
  const auto is_finalizing = [](int state) { return state == finalizing; };
  const auto has_finished = [](int state) { return state != running; };

  // Rank 0 is the last to finish and the first to finalize, so a rank that freezes while it waits is noticed too.
  for (int beat = 0, sent = -1;
       own_state_ == running || !(rank_ == 0 ? all_live(has_finished) : all_live(is_finalizing)); ++beat) {
    const bool is_hung = --beats_left_ < 0;
    if (!is_hung && (beat % beats_per_message == 0 || sent != own_state_)) send(sent = own_state_);
    listen();
  }
  if (is_any_frozen()) return send(own_state_);
  send(finalizing);
  while (!all_live(is_finalizing)) listen();
}

/// Sends a state to every peer. It does not wait, since a peer may be frozen, so the send buffer must be static.
void Heartbeat::send(int state) const {
  static const auto messages = [] {
    std::array<int, finalizing + 1> states{};
    std::iota(states.begin(), states.end(), 0);
    return states;
  }();
  for (const Peer& peer : peers_) {
    MPI_Request request{};
    MPI_Isend(&messages.at(rank_ == 0 && is_frozen(peer.rank) ? dropped : state), 1, MPI_INT, peer.rank, beat_tag,
              MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  }  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): the request has been freed.
}

void Heartbeat::listen() {
  std::this_thread::sleep_for(beat_period);
  for (Peer& peer : peers_) {
    ++peer.silent_beats;
    for (int has_message = 0;
         MPI_Iprobe(peer.rank, beat_tag, MPI_COMM_WORLD, &has_message, MPI_STATUS_IGNORE) == MPI_SUCCESS &&
         has_message != 0;) {
      MPI_Recv(&peer.state, 1, MPI_INT, peer.rank, beat_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      peer.silent_beats = 0;
    }
    if (peer.state != finalizing && peer.silent_beats > timeout_beats(peer.rank) &&
        !is_frozen_[peer.rank].exchange(true))
      print_warning(fmt::format("rank {} has stopped answering", peer.rank));

    // Other ranks have taken over this one's work, so it must write nothing more. It suspends itself, because exiting
    // would end the whole job.
    if (peer.state == dropped) std::ignore = std::raise(SIGSTOP);
  }
}

}  // namespace twinray::mpi
