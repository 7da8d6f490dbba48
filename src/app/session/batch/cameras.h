// The cameras of a batch: placed around each model, or read from a file.

#pragma once

#include "app/session/batch/options.h"

namespace twinray {

/// Returns a number from 0 to below 1 that depends on nothing but the arguments.
double random_fraction(uint32_t seed, std::string_view model, std::string_view purpose, uint32_t index = 0);

/// Places the cameras around a model's box. `model` is its name, from which the views are chosen.
std::vector<Camera> cameras_around(const Bounds& subject, const ViewOptions& options, uint32_t seed,
                                   std::string_view model);

struct CameraFile {
  std::vector<Camera> cameras;
  std::optional<ImageSize> size;
  std::string digest;
};

/// Reads a transforms.json, or the cameras of a scene in any format. `size` is for a transforms.json that gives none.
/// Throws InputError.
CameraFile read_camera_file(const std::filesystem::path& path, ImageSize size);

}  // namespace twinray
