#pragma once

#include "app/session/setup/options.h"
#include "base/error.h"

namespace twinray {

/// The command, for a POSIX shell, that traces one sample of the same scene and settings.
std::string replay_command(const SceneOptions& options, SampleError::Sample sample, Device device = Device::cpu);

/// With that command on a line of its own.
DeviceError with_replay(const SampleError& error, const SceneOptions& options);

}  // namespace twinray
