#pragma once

#include "app/api/renderer.h"
#include "base/image/image_file.h"

namespace twinray {

/// What every image file says of its render. Nothing in it depends on the device or the time, so that the same image is
/// also the same file.
ImageMetadata metadata_of(const Progress& progress, const RenderSettings& settings);

}  // namespace twinray
