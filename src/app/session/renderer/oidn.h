#pragma once

#include <optional>
#include <span>

#include "base/image/image.h"
#include "render/kernel/film/aov_pixel.h"

// Intel's Open Image Denoise (OIDN), if the build has it.

namespace twinray {

/// Throws InputError if this build lacks the library.
void require_oidn();

/// Denoises an image. It runs on the GPU with this index if OIDN has a CUDA device for that, and otherwise on the CPU.
/// Throws InputError and DeviceError.
Image denoised_by_oidn(Image image, const kernel::DenoiserGuides& guides, std::optional<uint32_t> gpu);

}  // namespace twinray
