#pragma once

#include "base/image/color/display.h"
#include "base/image/texels.h"

namespace twinray {

/// Tone-maps an image to a picture for display, of 8 or 16 bits a channel. It has R, G and B and, if the image has
/// alpha, straight (not premultiplied) A. The background of the image's matte is composited after the tone curve.
/// Throws as ToneMap does.
Texels picture_of(const Image& image, const Display& display, uint32_t bit_depth = 8);

/// Makes a picture of 8 bits in which any alpha is composited over black.
Texels opaque_picture_of(const Image& image, const Display& display);

}  // namespace twinray
