#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/image/color/display.h"
#include "base/image/encoding.h"
#include "base/image/image.h"
#include "base/image/texels.h"

// The format that an image is written in goes by the extension, in any letter case:
//
//   .exr, .pfm          linear, and by default 32-bit floats, which are exact
//   .hdr                linear, 8-bit mantissas with a shared exponent
//   .png, .tif, .tiff   8 or 16 bits for display
//   .jpg, .jpeg         8 bits for display

namespace twinray {

/// Named text that is stored with the pixels. EXR and PNG keep it.
using ImageMetadata = std::map<std::string, std::string>;

/// An extra channel of an EXR, such as part of an AOV. It has a float or a 32-bit unsigned integer for each pixel.
/// These start at `first` and are `stride` bytes apart.
struct ExrChannel {
  enum class Kind : uint8_t {
    data,
    integer,
    color,  ///< It is converted as the image is. Red, green and blue follow each other, in the list and in memory.
    alpha,
  };

  std::string name;
  const void* first;
  size_t stride;
  Kind kind = Kind::data;
};

/// The channels R, G, B and perhaps A of an image, with a prefix to their names. They point into it.
std::vector<ExrChannel> channels_of(const Image& image, const std::string& prefix);

/// The offset of a cropped image within the full image, and the size of the full image.
struct CropWindow {
  uint32_t x, y, full_width, full_height;
};

/// How an image is stored. Only an EXR can hold further channels and a crop.
struct FileLayout {
  std::vector<ExrChannel> extra_channels;
  std::optional<CropWindow> crop;  ///< The crop becomes the data window, and the full image the display window.
  ImageEncoding encoding;
};

/// The extensions of the formats, in lower case and with their dots.
std::vector<std::string> writable_image_extensions();
std::vector<std::string> readable_image_extensions();

/// Throws InputError unless the path names a format that can hold an image of this size.
void check_image_format(const std::filesystem::path& path, uint32_t width = 1, uint32_t height = 1);

/// Writes an image atomically. `display` applies only to the formats for display. Throws as check_image_format() and
/// write_file() do.
void write_image(const std::filesystem::path& path, const Image& image, const Display& display = {},
                 const ImageMetadata& metadata = {}, const FileLayout& layout = {});

/// Whether the format has a place for metadata. Other files keep its short entries in extended attributes, where the
/// file system has those, and a copy may lack them.
bool holds_metadata(const std::filesystem::path& path);

/// Reads a file's metadata without decoding its pixels. Throws InputError.
ImageMetadata read_metadata(const std::filesystem::path& path);

/// An image with the values that its file holds.
struct StoredImage {
  Image image;

  /// The file holds integers for display: the values are sRGB from 0 to 1, and are not premultiplied by alpha.
  bool is_encoded = false;
};

/// Reads any writable format, WebP, TIFF, GIF, BMP or TGA, which it recognises by the contents. Grey becomes RGB, and
/// of an EXR it takes the data window. Throws InputError, naming the path.
StoredImage read_stored_image(const std::filesystem::path& path);

StoredImage stored_image_of(Texels texels);

/// Decodes sRGB if need be, and drops alpha.
Image linear_image(const StoredImage& stored);

inline Image read_image(const std::filesystem::path& path) { return linear_image(read_stored_image(path)); }

}  // namespace twinray
