#include "app/session/setup/replay.h"

#include <fmt/format.h>

namespace twinray {

std::string for_shell(std::string_view word) {
  constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=_";
  if (word.find_first_not_of(harmless) == std::string_view::npos) return std::string(word);
  std::string quoted = "'";
  for (const char& letter : word) quoted += letter == '\'' ? R"('\'')" : std::string_view(&letter, 1);
  return quoted + "'";
}

std::string replay_command(const SceneOptions& options, SampleError::Sample sample, Device device) {
  std::string command = fmt::format("render trace {} --pixel {},{} --sample {}",
                                    device == Device::gpu ? "--gpu" : "--cpu", sample.x, sample.y, sample.index);
  for (const std::string& flag : options.flags) command.append(" ").append(for_shell(flag));
  if (!options.path) return command;
  return command + (options.path->string().starts_with('-') ? " ./" : " ") + for_shell(options.path->string());
}

DeviceError with_replay(const SampleError& error, const SceneOptions& options) {
  return DeviceError(fmt::format("{}. To replay it:\n  {}", error.what(), replay_command(options, error.sample)));
}

}  // namespace twinray
