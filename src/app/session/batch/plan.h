#pragma once

#include "app/session/batch/cameras.h"
#include "app/session/batch/models.h"
#include "app/session/batch/output_layout.h"

namespace twinray {

/// What a batch does with every model: its options, checked, and what the files that they name hold.
struct BatchPlan {
  /// Throws InputError. The options must outlive it.
  explicit BatchPlan(const BatchOptions& given);

  /// Returns what takes the place of a model's own environment, if anything does.
  std::optional<std::filesystem::path> environment_of(const BatchModel& model) const;

  /// Returns the options with which to open a model.
  SceneOptions scene_options(const BatchModel& model) const;

  /// Returns the class whose name is the model's or that of a folder above it, or 0.
  uint32_t class_of(const BatchModel& model) const;

  /// The name from which a model's views and HDRI are chosen.
  std::string_view name_for_views(const BatchModel& model) const {
    return options.views.are_shared ? std::string_view() : model.name;
  }

  /// Throws InputError if a format that was asked for cannot describe the camera.
  void check_camera(const Camera& camera) const;

  const BatchOptions& options;
  OutputLayout layout;
  std::optional<CameraFile> camera_file;
  ImageSize size{512, 512};
  std::vector<std::filesystem::path> environments;  ///< Each model gets one of these, if there are any.
  std::vector<std::string> class_names;
  std::string hash;  ///< Of all that decides what the files hold, apart from a model's own files and its HDRI.
};

}  // namespace twinray
