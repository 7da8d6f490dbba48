#include "app/viewer/workspace/signal_watcher.h"

#include <csignal>
#include <cstdlib>
#include <optional>

#include "base/stopwatch.h"

namespace twinray::viewer {
namespace {

/// timeout(1) signals a process and then its whole group. That is one request, not two.
constexpr double duplicate_signal_seconds = 0.1;

sigset_t stop_signals() {
  sigset_t signals{};
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) sigaddset(&signals, signal);
  return signals;
}

}  // namespace

void block_stop_signals() {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

SignalWatcher::SignalWatcher(std::function<void(ExitStatus)> on_stop)
    : thread_([on_stop = std::move(on_stop)](const std::stop_token& stop) {
        const std::stop_callback end_wait(stop, [self = pthread_self()] { pthread_kill(self, SIGINT); });
        const sigset_t signals = stop_signals();
        std::optional<Stopwatch> since_first;
        for (int signal = 0; sigwait(&signals, &signal) == 0 && !stop.stop_requested();) {
          const auto status = static_cast<ExitStatus>(128 + signal);
          if (!since_first) {
            since_first.emplace();
            on_stop(status);
          } else if ((signal == SIGINT || signal == SIGTERM) && since_first->seconds() > duplicate_signal_seconds) {
            std::_Exit(static_cast<int>(status));
          }
        }
      }) {}

}  // namespace twinray::viewer
