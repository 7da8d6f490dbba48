#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "base/image/display.h"
#include "base/image/image.h"

// The format that an image is written in goes by the extension, in any letter case:
//
//   .exr, .pfm          linear, 32-bit floats, exact
//   .hdr                linear, 8-bit mantissas with a shared exponent
//   .png, .jpg, .jpeg   8 bits for display

namespace twinray {

/// Named text that is stored with the pixels. Only EXR keeps it.
using ImageMetadata = std::map<std::string, std::string>;

/// Throws InputError unless the path names a format that can hold an image of this size.
void check_image_format(const std::filesystem::path& path, uint32_t width = 1, uint32_t height = 1);

/// `display` applies to the 8-bit formats alone. Throws as check_image_format() and write_file() do.
void write_image(const std::filesystem::path& path, const Image& image, const Display& display = {},
                 const ImageMetadata& metadata = {});

/// Reads those formats and WebP, known by their contents. PNG, JPEG and WebP are decoded as sRGB. Grey becomes RGB, and
/// alpha is dropped. Throws InputError, naming the path.
Image read_image(const std::filesystem::path& path);

}  // namespace twinray
