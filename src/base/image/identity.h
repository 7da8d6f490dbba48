#pragma once

#include <string>

#include "base/image/image.h"

// Whether images are the same to the bit. Zeros of opposite signs are not.

namespace twinray {

/// 16 hexadecimal digits: XXH3-64 of the width and height as 32-bit integers and then the floats, with any alpha last,
/// all little-endian.
std::string image_hash(const Image& image);

/// Throws InputError, giving both sizes.
void require_same_size(const Image& a, const Image& b);

/// A pixel that holds a NaN differs from every other. Throws InputError if the sizes differ.
uint64_t count_differing_pixels(const Image& a, const Image& b);

}  // namespace twinray
