#pragma once

#include "app/session/setup/options.h"
#include "base/error.h"

namespace twinray {

/// Quotes a word for a POSIX shell, if it needs that.
std::string for_shell(std::string_view word);

/// Returns the command, for a POSIX shell, that traces one sample of the same scene and settings.
std::string replay_command(const SceneOptions& options, SampleError::Sample sample, Device device = Device::cpu);

/// Returns the error with the command that replays its sample added on a line of its own.
DeviceError with_replay(const SampleError& error, const SceneOptions& options);

}  // namespace twinray
