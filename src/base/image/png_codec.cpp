#include <png.h>

#include <bit>
#include <new>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/image/codecs.h"
#include "base/image/picture.h"

// libpng writes PNG files and reads their text chunks. Their pixels are read in stb_codec.cpp, because stb accepts more
// of the slightly malformed files that are in circulation.

namespace twinray::codecs {
namespace {

[[noreturn]] void throw_png_error(png_structp /*png*/, const char* cause) { throw InputError(cause); }
void ignore_png_warning(png_structp /*png*/, const char* /*cause*/) {}

struct PngWriter {
  PngWriter() = default;
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;
  ~PngWriter() { png_destroy_write_struct(&png, &info); }

  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
};

struct PngReader {
  PngReader() = default;
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
};

/// If there is a display, it gives the colour space.
std::string encode(const Texels& texels, const Display* display, const ImageMetadata& metadata) {
  const PngWriter writer;
  const auto [png, info] = std::pair(writer.png, writer.info);
  if (info == nullptr) throw std::bad_alloc();
  std::string file;
  const auto append = [](png_structp self, png_bytep data, size_t size) {
    static_cast<std::string*>(png_get_io_ptr(self))->append(reinterpret_cast<const char*>(data), size);
  };
  png_set_write_fn(png, &file, append, [](png_structp /*self*/) {});
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_compression_level(png, 2);  // Higher levels gain little on a noisy image.

  const int color_type =
      texels.channels == 1 ? PNG_COLOR_TYPE_GRAY : (texels.channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA);
  png_set_IHDR(png, info, texels.width, texels.height, texels.depth == TexelDepth::word ? 16 : 8, color_type,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (display != nullptr && display->uses_ocio()) display = nullptr;  // Only the configuration knows its space.
  if (display != nullptr && display->tone_curve == ToneCurve::gamma) {
    png_set_gAMA(png, info, 1 / double{display->gamma});
  } else if (display != nullptr) {
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  }
  for (auto [name, text] : std::vector<std::pair<std::string, std::string>>(metadata.begin(), metadata.end())) {
    const png_text chunk{.compression = PNG_ITXT_COMPRESSION_NONE, .key = name.data(), .text = text.data()};
    png_set_text(png, info, &chunk, 1);
  }
  png_write_info(png, info);

  if (std::endian::native == std::endian::little) png_set_swap(png);
  const size_t row_size = texels.bytes.size() / texels.height;
  for (size_t y = 0; y < texels.height; ++y) png_write_row(png, &texels.bytes[y * row_size]);
  png_write_end(png, nullptr);
  return file;
}

}  // namespace

std::string encode_png(const Image& image, const Display& display, const ImageMetadata& metadata, uint32_t bit_depth) {
  return encode(picture_of(image, display, bit_depth), &display, metadata);
}

std::string encode_png(const Texels& texels, const ImageMetadata& metadata) {
  return encode(texels, nullptr, metadata);
}

ImageMetadata decode_png_text(std::string_view bytes) {
  const PngReader reader;
  if (reader.info == nullptr) throw std::bad_alloc();
  png_set_read_fn(reader.png, &bytes, [](png_structp self, png_bytep data, size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(self));
    if (rest.size() < size) throw InputError("the file is cut short");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(data), size));
  });
  png_read_info(reader.png, reader.info);

  png_textp chunks = nullptr;
  const int count = png_get_text(reader.png, reader.info, &chunks, nullptr);
  ImageMetadata metadata;
  for (const png_text& chunk : std::span(chunks, count)) metadata[chunk.key] = chunk.text;
  return metadata;
}

}  // namespace twinray::codecs
