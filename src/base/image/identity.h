#pragma once

#include <string>

#include "base/image/image.h"

// Bitwise comparison of images. +0 and -0 count as different.

namespace twinray {

/// Returns 16 hexadecimal digits: the XXH3-64 hash of the width and height as 32-bit integers and then the floats, with
/// any alpha last, all little-endian.
std::string image_hash(const Image& image);

/// Throws InputError, giving both sizes, if they differ.
void require_same_size(const Image& a, const Image& b);

/// Counts the pixels whose bits differ. A pixel that holds a NaN always counts. Throws InputError if the sizes differ.
uint64_t count_differing_pixels(const Image& a, const Image& b);

}  // namespace twinray
