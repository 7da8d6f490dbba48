#pragma once

#include <variant>

#include "app/viewer/workspace/scene_file.h"

namespace twinray::viewer {

/// Loads images and voxel grids in the background, and has their files watched. A failure becomes a notice.
///
/// The inspector is drawn anew in every frame, so a control cannot be called back. It asks with its ID instead, and
/// takes the result in a later frame.
class AssetLoader {
 public:
  using ControlId = uint32_t;

  AssetLoader(SceneFile& file, BackgroundWorker& worker, Prompts& prompts, Notices& notices)
      : file_(file), worker_(worker), prompts_(prompts), notices_(notices) {}

  void load_image(const std::filesystem::path& path, const std::function<void(const SharedImage&)>& use);
  void ask_for_image(ControlId control, std::vector<std::string> extensions);

  /// Loads the first of the named grids that the file has. An empty name stands for its main grid.
  void load_grid(ControlId control, const std::filesystem::path& path, const std::vector<std::string>& names);
  void ask_for_grid(ControlId control, const std::vector<std::string>& names);

  /// Returns the SharedImage or the SharedVoxels that was loaded for this control, once, and null otherwise.
  template <typename Asset>
  Asset take(ControlId control) {
    auto* const asset = std::get_if<Asset>(&loaded_);
    return asset != nullptr && control == loaded_for_ ? std::exchange(*asset, nullptr) : nullptr;
  }

 private:
  SceneFile& file_;
  BackgroundWorker& worker_;
  Prompts& prompts_;
  Notices& notices_;
  ControlId loaded_for_ = 0;
  std::variant<SharedImage, SharedVoxels> loaded_;
};

}  // namespace twinray::viewer
