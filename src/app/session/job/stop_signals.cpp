#include "app/session/job/stop_signals.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

namespace twinray::stop_signals {
namespace {

using Clock = std::chrono::steady_clock;
constexpr Clock::time_point never = Clock::time_point::max();

/// timeout(1) and some job schedulers signal a process and then its whole group. That is one request, not two.
constexpr std::chrono::milliseconds duplicate_signal_window{100};

// The handler may run on any thread, or on two at once.
std::atomic<bool> is_deferring = false;
std::atomic<Clock::time_point> first_arrival = never;
std::atomic<ExitStatus> requested_status = ExitStatus::done;
static_assert(decltype(first_arrival)::is_always_lock_free);

void handle(int signal) {
  const int status = 128 + signal;
  if (!is_deferring) std::_Exit(status);
  ExitStatus none = ExitStatus::done;
  requested_status.compare_exchange_strong(none, static_cast<ExitStatus>(status));
  if (signal != SIGINT && signal != SIGTERM) return;

  const Clock::time_point now = Clock::now();
  Clock::time_point first = never;
  if (!first_arrival.compare_exchange_strong(first, now) && now - first > duplicate_signal_window) std::_Exit(status);
}

}  // namespace

void install() {
  struct sigaction action{};
  action.sa_handler = handle;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) sigaction(signal, &action, nullptr);

  // Under nohup SIGHUP is ignored, and must stay so.
  struct sigaction earlier{};
  if (sigaction(SIGHUP, nullptr, &earlier) == 0 && earlier.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

void defer_first() { is_deferring = true; }

std::optional<ExitStatus> pending() {
  const ExitStatus status = requested_status;
  return status == ExitStatus::done ? std::nullopt : std::optional(status);
}

}  // namespace twinray::stop_signals
