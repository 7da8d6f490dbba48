#pragma once

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <half.h>
#include <png.h>
#include <webp/encode.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

// Image files of the kinds that Twinray reads but does not write, from each format's reference library.

namespace twinray::test {

struct Png {
  uint32_t width;
  int color_type;
  int bits = 8;
  std::vector<std::vector<uint8_t>> rows;  ///< Packed and big-endian, as in the file.
  std::vector<png_color> palette;
  std::vector<uint8_t> palette_alpha;
  std::optional<png_color_16> transparent_color;
  int interlace = PNG_INTERLACE_NONE;
};

inline std::string encode(Png file) {
  std::string bytes;
  const auto append = [](png_structp writer, png_bytep data, size_t size) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + size);
  };
  png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(writer);
  png_set_write_fn(writer, &bytes, append, [](png_structp) {});
  png_set_IHDR(writer, info, file.width, static_cast<uint32_t>(file.rows.size()), file.bits, file.color_type,
               file.interlace, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (!file.palette.empty()) png_set_PLTE(writer, info, file.palette.data(), static_cast<int>(file.palette.size()));
  if (!file.palette_alpha.empty())
    png_set_tRNS(writer, info, file.palette_alpha.data(), static_cast<int>(file.palette_alpha.size()), nullptr);
  if (file.transparent_color) png_set_tRNS(writer, info, nullptr, 0, &*file.transparent_color);

  std::vector<png_bytep> rows;
  rows.reserve(file.rows.size());
  for (auto& row : file.rows) rows.push_back(row.data());
  png_set_rows(writer, info, rows.data());
  png_write_png(writer, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&writer, &info);
  return bytes;
}

struct Exr {
  Imath::Box2i window;
  std::map<std::string, std::vector<float>> channels;
  Imf::PixelType type = Imf::FLOAT;
  Imf::Compression compression = Imf::ZIP_COMPRESSION;
  std::optional<Imath::Box2i> display_window;
};

inline std::string encode(const Exr& file) {
  Imf::Header header(file.display_window.value_or(file.window), file.window);
  header.compression() = file.compression;
  Imf::FrameBuffer slices;
  std::map<std::string, std::vector<half>> halves;
  for (const auto& [name, floats] : file.channels) {
    halves[name].assign(floats.begin(), floats.end());
    const void* samples = file.type == Imf::HALF ? static_cast<const void*>(halves[name].data()) : floats.data();
    header.channels().insert(name, Imf::Channel(file.type));
    slices.insert(name, Imf::Slice::Make(file.type, samples, file.window));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile output(stream, header);
    output.setFrameBuffer(slices);
    output.writePixels(file.window.size().y + 1);
  }
  return stream.str();
}

struct Webp {
  int width;
  std::vector<uint8_t> rgba;
  bool is_lossy = false;
};

inline std::string encode(const Webp& file) {
  const int stride = 4 * file.width;
  const int height = static_cast<int>(file.rgba.size()) / stride;
  uint8_t* data = nullptr;
  const size_t size = file.is_lossy ? WebPEncodeRGBA(file.rgba.data(), file.width, height, stride, 100, &data)
                                    : WebPEncodeLosslessRGBA(file.rgba.data(), file.width, height, stride, &data);
  std::string bytes(data, data + size);
  WebPFree(data);
  return bytes;
}

}  // namespace twinray::test
