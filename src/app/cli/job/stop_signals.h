#pragma once

#include <optional>

#include "app/cli/common/exit_status.h"

/// SIGINT and SIGTERM. A process has one set of handlers, so these are functions and not an object.
namespace twinray::cli::stop_signals {

/// From now on either signal ends the program at once, with its exit status.
void install();

/// There is now work worth saving: the first signal only asks the program to stop, and a second one ends it.
void defer_first();

/// The status to exit with, if a signal has asked the program to stop.
std::optional<ExitStatus> pending();

}  // namespace twinray::cli::stop_signals
