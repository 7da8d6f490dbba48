#pragma once

#include "app/session/renderer/renderer.h"
#include "base/image/image_file.h"

namespace twinray {

/// What every image file says of its render. Nothing in it depends on the device or the clock, so that the same image
/// is also the same file.
ImageMetadata metadata_of(const Progress& progress, const Setup& setup, const Display& display);

/// Where the image lies in the whole, if it is a crop.
std::optional<CropWindow> crop_window_of(const Setup& setup);

/// For files with an id pass: the name at each id.
ImageMetadata metadata_of_ids(const std::vector<std::string>& objects, const std::vector<std::string>& materials);

}  // namespace twinray
