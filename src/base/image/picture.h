#pragma once

#include <vector>

#include "base/image/display.h"
#include "base/image/image.h"

namespace twinray {

/// Tone-maps an image to a picture: 8 bits a channel for display, with R, G and B interleaved. Any alpha is composited
/// over black.
std::vector<uint8_t> opaque_picture_of(const Image& image, const Display& display);

/// Tone-maps an image like opaque_picture_of(), but an image with alpha gives R, G, B and straight (not premultiplied)
/// A.
std::vector<uint8_t> picture_of(const Image& image, const Display& display);

inline uint32_t channels_in_picture_of(const Image& image) { return image.alpha().empty() ? 3 : 4; }

}  // namespace twinray
