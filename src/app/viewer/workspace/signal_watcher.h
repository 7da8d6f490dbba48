#pragma once

#include <functional>
#include <thread>

#include "app/session/setup/exit_status.h"

namespace twinray::viewer {

/// Blocks SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2 and SIGXCPU, so that only a SignalWatcher receives them. Call it
/// before starting any other thread.
void block_stop_signals();

/// Waits for the stop signals. The first asks the program to stop, and a SIGINT or SIGTERM after that ends it at once.
class SignalWatcher {
 public:
  /// `on_stop` is called on the watcher's own thread.
  explicit SignalWatcher(std::function<void(ExitStatus)> on_stop);

 private:
  std::jthread thread_;
};

}  // namespace twinray::viewer
