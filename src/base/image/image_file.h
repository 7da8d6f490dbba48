#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/image/display.h"
#include "base/image/image.h"

// The format that an image is written in goes by the extension, in any letter case:
//
//   .exr, .pfm          linear, 32-bit floats, exact
//   .hdr                linear, 8-bit mantissas with a shared exponent
//   .png, .jpg, .jpeg   8 bits for display

namespace twinray {

/// Named text that is stored with the pixels. EXR and PNG keep it.
using ImageMetadata = std::map<std::string, std::string>;

/// A further channel of an EXR: a float or a 32-bit whole number for each pixel, `stride` bytes after the last.
struct ExrChannel {
  std::string name;
  const void* first;
  size_t stride;
  bool is_whole = false;
};

/// The extensions of the formats, in lower case and with their dots.
std::vector<std::string> writable_image_extensions();
std::vector<std::string> readable_image_extensions();

/// Throws InputError unless the path names a format that can hold an image of this size.
void check_image_format(const std::filesystem::path& path, uint32_t width = 1, uint32_t height = 1);

/// `display` applies to the 8-bit formats alone, and `more` to EXR. Throws as check_image_format() and write_file() do.
void write_image(const std::filesystem::path& path, const Image& image, const Display& display = {},
                 const ImageMetadata& metadata = {}, std::span<const ExrChannel> more = {});

/// An image with the values that its file holds.
struct StoredImage {
  Image image;

  /// The file has whole numbers, for display: the values are sRGB from 0 to 1, and not multiplied by alpha.
  bool is_encoded = false;
};

/// Reads those formats, WebP, BMP and TGA, known by their contents. Grey becomes RGB. Throws InputError, naming the
/// path.
StoredImage read_stored_image(const std::filesystem::path& path);

/// Decodes sRGB if need be, and drops alpha.
Image linear_image(const StoredImage& stored);

inline Image read_image(const std::filesystem::path& path) { return linear_image(read_stored_image(path)); }

}  // namespace twinray
