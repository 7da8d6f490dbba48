#pragma once

// How the files of a job's images get their names.

#include <filesystem>
#include <optional>
#include <string>

namespace twinray {

/// What tells one image of a job from the others.
struct FileLabels {
  std::optional<std::string> camera;  ///< The camera's name, from sanitize_file_name().
  std::optional<uint32_t> frame;

  // A label is needed if two images would have the same file without it. A pattern that lacks a place for it gets one.
  bool needs_camera = false;
  bool needs_frame = false;

  std::optional<std::string> variant;
  bool needs_variant = false;
};

/// Replaces the characters by which a name from a scene could lead out of a folder, or be taken for a placeholder.
std::string sanitize_file_name(std::string name);

/// Fills in {variant}, {camera}, and {frame} or what other programs write for it: %04d, %d or ####. Throws InputError
/// for a placeholder that has no value.
std::filesystem::path filled_pattern(const std::filesystem::path& pattern, const FileLabels& labels);

/// As filled_pattern(), and makes the file's folder if the pattern had any placeholder. Throws OutputError too.
std::filesystem::path expand_pattern(const std::filesystem::path& pattern, const FileLabels& labels);

}  // namespace twinray
