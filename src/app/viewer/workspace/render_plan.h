#pragma once

#include <filesystem>
#include <set>

#include "app/session/renderer/renderer.h"

namespace twinray::viewer {

/// The choices of the Render dialog. They are flags for `render`, and no part of the scene.
struct RenderPlan {
  enum class Frames : uint8_t { current, all, range };

  /// Starts with the scene's own settings.
  RenderPlan(const Scene& scene, std::string file);

  std::string output;  ///< Relative to the scene's folder, or absolute.
  uint32_t width, height, spp;
  bool denoises;
  std::set<Aov> passes;
  std::optional<std::string> camera;  ///< By default the scene camera.
  bool has_all_cameras = false;
  bool has_all_variants = false;
  Frames frames = Frames::current;
  uint32_t first_frame = 0, last_frame = 0;

  /// Says why these choices cannot be rendered, if they cannot.
  std::optional<std::string> find_problem() const;

  /// The files to write, or their patterns. A name with no extension is a PNG. If `output` cannot hold the passes, they
  /// get an EXR beside it.
  std::vector<std::string> outputs() const;

  /// Returns all of the arguments for `render` but the scene, with the outputs in a folder.
  std::vector<std::string> arguments(const Scene& scene, Device device, const std::filesystem::path& folder = {}) const;

  /// Returns the command for a POSIX shell in the folder of the scene's file.
  std::string command(const Scene& scene, Device device, const std::filesystem::path& file) const;

  /// Returns a file that the render may replace, if there is one.
  std::optional<std::filesystem::path> find_file_in_the_way(const std::filesystem::path& folder) const;
};

}  // namespace twinray::viewer
