#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace twinray {

/// Whether what is read goes on following Scene::set_time().
enum class Playback : uint8_t {
  if_timed,  ///< Keyframes do. A glTF file does if it is given a time or an animation, and is otherwise at rest.
  always,
  never,  ///< Everything keeps the pose that it is read in.
};

/// Which of the things that a file offers to read.
struct Selection {
  // For glTF. Each of the three is a name or an index.
  std::optional<std::string> scene;      ///< If absent, the file's default.
  std::optional<std::string> variant;    ///< Of the materials.
  std::optional<std::string> animation;  ///< If absent, all of them.

  std::optional<float> time;  ///< In seconds.
  Playback playback = Playback::if_timed;

  std::map<std::string, std::string> defines;  ///< The values of a Mitsuba file's $parameters.

  bool operator==(const Selection&) const = default;
};

struct LoadOptions {
  Selection selection;

  /// Takes the place of the scene's environment: an image file, "studio" or "none".
  std::optional<std::filesystem::path> environment;
};

struct LoadedScene {
  Scene scene;

  /// What was dropped or approximated in reading: one line for each kind.
  std::vector<std::string> warnings;

  /// What was chosen on the user's behalf, and what else the file offers.
  std::vector<std::string> notes;

  /// Every file that was read.
  std::vector<std::filesystem::path> files;

  /// One of them has animation, whether or not it plays.
  bool is_animated = false;

  /// Its lights are in physical units, and its format has no exposure.
  bool needs_exposure = false;
};

/// Reads a scene in the format that the file's extension names. Throws InputError, with the file and the place in it.
LoadedScene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads scene.json text as if it were the file `path`, which names it in errors and anchors its relative paths.
LoadedScene load_scene_json(std::string_view text, const std::filesystem::path& path, const LoadOptions& options = {});

/// Such as ".json", in lower case.
std::vector<std::string> scene_extensions();

}  // namespace twinray
