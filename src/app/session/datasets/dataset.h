// What the writers of the data set formats know of one model's images.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scene/elements/calibration.h"
#include "scene/io/importer/loaded_scene.h"

namespace twinray {

/// An instance that has a class, as it is posed in one image.
struct LabelledObject {
  uint32_t instance_id;  ///< Its number in the instance_id AOV.
  uint32_t class_id;
  std::string name;
  Affine world_from_object;
};

/// Inverts the pose, which is rigid.
inline Affine camera_from_world(const Calibration& calibration) {
  const glm::dmat3 rotation = glm::transpose(calibration.world_from_camera.linear);
  return {rotation, -(rotation * calibration.world_from_camera.translation)};
}

struct DatasetImage {
  std::filesystem::path color;
  std::optional<std::filesystem::path> depth;  ///< A 16-bit PNG.
  Calibration calibration;
};

struct Dataset {
  /// What the names of the model's own files start with. It ends with a slash if the model has a folder to itself.
  std::string prefix;
  uint32_t width = 0, height = 0;
  std::vector<DatasetImage> images;
  AppliedFit fit;

  std::filesystem::path file(std::string_view name) const { return prefix + std::string(name); }

  /// Returns a path as the files that lie beside the model's images name it.
  std::string relative(const std::filesystem::path& path) const {
    return absolute(path).lexically_normal().lexically_relative(absolute(file("x")).lexically_normal().parent_path());
  }
};

}  // namespace twinray
