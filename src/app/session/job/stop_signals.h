#pragma once

#include <optional>

#include "app/session/setup/exit_status.h"

/// Handles SIGINT, SIGTERM and the signals that cluster schedulers send: SIGHUP, SIGUSR1, SIGUSR2 and SIGXCPU. A
/// process has one set of handlers, so these are functions and not an object.
namespace twinray::stop_signals {

/// Installs the handlers. From now on each of the signals ends the program at once, with its exit status.
void install();

/// Call this once there is work worth saving. A signal then only asks the program to stop, and it takes a second SIGINT
/// or SIGTERM to end it. The other signals never do, since schedulers repeat them or send them ahead of a SIGTERM.
void defer_first();

/// Returns the status to exit with, if a signal has asked the program to stop.
std::optional<ExitStatus> pending();

}  // namespace twinray::stop_signals
