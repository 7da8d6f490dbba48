// A scene of the BOP benchmark for 6D object pose. Its lengths are in millimetres.

#pragma once

#include <map>
#include <span>

#include "app/session/datasets/dataset.h"
#include "app/session/datasets/pixel_box.h"
#include "render/cpu/silhouette.h"

namespace twinray {

struct BopObject {
  LabelledObject object;
  PixelBox whole;  ///< What it would cover if nothing hid it, also beyond the image.
  PixelBox visible;
  uint64_t pixels_in_image = 0;  ///< The part of `whole` that lies within the image.
};

/// Throws InputError unless the camera is a plain pinhole, which is all that the format describes.
void check_bop_camera(Projection projection, const Distortion& distortion);

/// Returns the path of an image's file in the folder "rgb" or "depth".
std::filesystem::path bop_image_path(const Dataset& dataset, std::string_view folder, size_t image);

/// Writes the whole and the visible mask of each object in one image, and adds their paths to `written`.
std::vector<BopObject> write_bop_masks(const Dataset& dataset, size_t image, std::span<const LabelledObject> objects,
                                       std::span<const Silhouette> silhouettes, std::span<const uint32_t> instance_ids,
                                       std::vector<std::filesystem::path>& written);

/// Returns the contents of the scene's three JSON files, by name. `depth_scale` is the depth images' steps to a metre.
std::map<std::string, std::string> bop_files(const Dataset& dataset, std::span<const std::vector<BopObject>> objects,
                                             float depth_scale);

}  // namespace twinray
