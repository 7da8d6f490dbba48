#pragma once

#include <span>

#include "base/image/image.h"
#include "render/kernel/film/aov_pixel.h"

// Intel's Open Image Denoise, on the CPU. Its results differ between processors and versions.

namespace twinray {

/// Throws InputError if this build did not find it.
void require_oidn();

/// Throws as that does, and DeviceError.
Image denoised_by_oidn(Image image, std::span<const kernel::AovPixel> aov_pixels);

}  // namespace twinray
