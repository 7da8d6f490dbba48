#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/image/display.h"
#include "base/image/image.h"
#include "base/image/texels.h"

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

/// Where a cropped image lies within the whole.
struct CropWindow {
  uint32_t x, y, whole_width, whole_height;
};

/// What only an EXR can hold.
struct ExrLayout {
  std::vector<ExrChannel> more_channels;
  std::optional<CropWindow> crop;  ///< It becomes the data window, and the whole image the display window.
};

/// The extensions of the formats, in lower case and with their dots.
std::vector<std::string> writable_image_extensions();
std::vector<std::string> readable_image_extensions();

/// Throws InputError unless the path names a format that can hold an image of this size.
void check_image_format(const std::filesystem::path& path, uint32_t width = 1, uint32_t height = 1);

/// `display` applies to the 8-bit formats alone. Throws as check_image_format() and write_file() do.
void write_image(const std::filesystem::path& path, const Image& image, const Display& display = {},
                 const ImageMetadata& metadata = {}, const ExrLayout& layout = {});

/// Whether the format has a place for metadata. Other files keep its short entries in extended attributes, where the
/// file system has those, and a copy may lack them.
bool holds_metadata(const std::filesystem::path& path);

/// Without reading the pixels. Throws InputError.
ImageMetadata read_metadata(const std::filesystem::path& path);

/// An image with the values that its file holds.
struct StoredImage {
  Image image;

  /// The file has whole numbers, for display: the values are sRGB from 0 to 1, and not multiplied by alpha.
  bool is_encoded = false;
};

/// Reads those formats, WebP, TIFF, GIF, BMP and TGA, known by their contents. Grey becomes RGB, and of an EXR it takes
/// the data window. Throws InputError, naming the path.
StoredImage read_stored_image(const std::filesystem::path& path);

StoredImage stored_image_of(Texels texels);

/// Decodes sRGB if need be, and drops alpha.
Image linear_image(const StoredImage& stored);

inline Image read_image(const std::filesystem::path& path) { return linear_image(read_stored_image(path)); }

}  // namespace twinray
