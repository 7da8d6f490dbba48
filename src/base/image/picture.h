#pragma once

#include <vector>

#include "base/image/display.h"
#include "base/image/image.h"

namespace twinray {

/// The image in 8 bits for a screen, with a pixel's channels together: R, G and B, over black.
std::vector<uint8_t> opaque_picture_of(const Image& image, const Display& display);

/// The same for an image without alpha. One that has it gives R, G, B and A, of which A is not multiplied in.
std::vector<uint8_t> picture_of(const Image& image, const Display& display);

inline uint32_t channels_in_picture_of(const Image& image) { return image.alpha().empty() ? 3 : 4; }

}  // namespace twinray
