#pragma once

#include <optional>

#include "app/session/setup/exit_status.h"

/// SIGINT, SIGTERM and those that schedulers send: SIGHUP, SIGUSR1, SIGUSR2 and SIGXCPU. A process has one set of
/// handlers, so these are functions and not an object.
namespace twinray::stop_signals {

/// From now on each of them ends the program at once, with its exit status.
void install();

/// There is now work worth saving: a signal only asks the program to stop, and it takes a second SIGINT or SIGTERM to
/// end it. The others come again and again, or ahead of a SIGTERM.
void defer_first();

/// The status to exit with, if a signal has asked the program to stop.
std::optional<ExitStatus> pending();

}  // namespace twinray::stop_signals
