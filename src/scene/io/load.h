#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/graph/scene.h"
#include "scene/graph/selection.h"
#include "scene/query/corrections.h"

namespace twinray {

struct LoadOptions {
  Selection selection;

  /// Takes the place of the scene's environment: an image file, "studio" or "none".
  std::optional<std::filesystem::path> environment;

  /// The scene may name no file outside this folder, and any within it.
  std::optional<std::filesystem::path> root;

  /// Keeps what it takes to save the scene with nothing lost. A scene that is only rendered can do without.
  bool may_be_saved = true;

  /// In place of the scene's settings. They decide what motion blur takes, and so whether that is within its limit.
  std::optional<float> fps, shutter;
};

struct LoadedScene {
  Scene scene;

  /// What was dropped or approximated in reading: one line for each kind.
  std::vector<std::string> warnings;

  /// What was chosen on the user's behalf, and what else the file offers.
  std::vector<std::string> notes;

  /// Every file that the scene names, whether or not it is there; and those of them that were read.
  std::vector<std::filesystem::path> files, read_files;

  /// For each of `files`: a hash of the bytes that were loaded, and of its name within the scene's folder.
  std::vector<std::string> digests;

  /// Those that applied in reading it.
  Corrections corrections;

  /// One of them has animation, whether or not it plays.
  bool is_animated = false;

  /// Its lights are in physical units, and its format has no exposure.
  bool needs_exposure = false;

  /// It is a model with lights of its own, and only a render can tell whether they show it.
  bool may_need_studio = false;
};

/// Reads a scene in the format that the file's extension names. Throws InputError, with the file and the place in it.
LoadedScene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads scene.json text as if it were the file `path`, which names it in errors and anchors its relative paths.
LoadedScene load_scene_json(std::string_view text, const std::filesystem::path& path, const LoadOptions& options = {});

/// Such as ".json", in lower case.
std::vector<std::string> scene_extensions();

}  // namespace twinray
