// transforms.json, the camera file of nerfstudio and of NeRF's synthetic scenes.

#pragma once

#include "app/session/datasets/dataset.h"
#include "app/session/setup/options.h"
#include "scene/io/json_parser/entry.h"

namespace twinray {

std::string nerf_transforms(const Dataset& dataset);

struct NerfCameras {
  ImageSize size;
  std::vector<Camera> cameras;
};

/// Reads the cameras of a transforms.json. `size` is for a file that gives none. Throws InputError.
NerfCameras read_nerf_cameras(const io::json::Entry& document, ImageSize size);

}  // namespace twinray
