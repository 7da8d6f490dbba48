#pragma once

#include <functional>
#include <thread>

#include "app/session/setup/exit_status.h"

namespace twinray::viewer {

/// Keeps SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2 and SIGXCPU for a SignalWatcher. Call it before there is any other
/// thread.
void hold_stop_signals();

/// The first of those signals asks the program to stop, and a SIGINT or SIGTERM after that ends it at once.
class SignalWatcher {
 public:
  /// `on_stop` is called on the watcher's own thread.
  explicit SignalWatcher(std::function<void(ExitStatus)> on_stop);

 private:
  std::jthread thread_;
};

}  // namespace twinray::viewer
