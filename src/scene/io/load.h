#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scene/graph/selection.h"
#include "scene/io/importer/loaded_scene.h"

namespace twinray {

struct LoadOptions {
  Selection selection;

  /// An image file, "studio" or "none", which replaces the scene's environment.
  std::optional<std::filesystem::path> environment;

  /// If it is set, the scene may read any file within this folder and none outside it.
  std::optional<std::filesystem::path> root;

  /// Whether to keep what is needed to save the scene with nothing lost. A scene that is only rendered can do without.
  bool may_be_saved = true;

  /// These replace the scene's settings. They are applied while loading because they decide how much data motion blur
  /// needs, and so whether that is within its limit.
  std::optional<float> fps, shutter;

  /// A colour or an image file, which replaces the scene's background.
  std::optional<std::variant<Rgb, std::filesystem::path>> background;

  /// Puts the scene on white with a contact shadow. A model's own lights are replaced by the studio's.
  bool is_in_studio = false;
};

/// Reads a scene in the format that the file's extension names. Throws InputError, with the file, line and column.
LoadedScene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads scene.json text as if it were the file `path`. Errors name that path, and relative paths start from its
/// folder.
LoadedScene load_scene_json(std::string_view text, const std::filesystem::path& path, const LoadOptions& options = {});

/// Returns the extensions that load_scene() accepts, in lower case, such as ".json".
std::vector<std::string> scene_extensions();

}  // namespace twinray
