#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace twinray {

struct LoadedScene {
  Scene scene;

  /// What was dropped or approximated in reading: one line for each kind.
  std::vector<std::string> warnings;

  /// Every file that was read.
  std::vector<std::filesystem::path> files;
};

/// Reads a scene in the format that the file's extension names. Throws InputError, with the file and the place in it.
LoadedScene load_scene(const std::filesystem::path& path);

/// Reads scene.json text as if it were the file `path`, which names it in errors and anchors its relative paths.
LoadedScene load_scene_json(std::string_view text, const std::filesystem::path& path);

}  // namespace twinray
