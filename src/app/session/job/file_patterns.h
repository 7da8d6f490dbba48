#pragma once

// How the files of a job's images get their names.

#include <filesystem>
#include <optional>
#include <string>

namespace twinray {

/// What tells one image of a job from the others.
struct ShotLabels {
  std::optional<std::string> camera;  ///< As fit_for_files() gives it.
  std::optional<uint32_t> frame;

  // Without these, two images would have the same file. So if the pattern has no place for one, it gets one.
  bool needs_camera = false;
  bool needs_frame = false;
};

/// A camera's name comes from a scene, so it must not lead out of a folder or stand for anything else.
std::string fit_for_files(std::string name);

/// Fills in {camera}, and {frame} or what other programs write for it: %04d, %d or ####. If there was any of those, it
/// makes the file's folder. Throws InputError for a placeholder that has no value, and OutputError.
std::filesystem::path labelled(const std::filesystem::path& pattern, const ShotLabels& labels);

}  // namespace twinray
