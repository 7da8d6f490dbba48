#include "base/image/image_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/error.h"
#include "base/image/codecs.h"
#include "base/image/tone_map.h"
#include "base/read_file.h"
#include "base/write_file.h"

namespace twinray {
namespace {

/// The most pixels in a file. It also keeps the byte counts inside stb_image_write, which are ints, from overflowing.
constexpr int64_t max_pixels = 1 << 28;

struct Contents {
  const Image& image;
  const Display& display;
  const ImageMetadata& metadata;
};

struct Format {
  std::string_view extension;
  std::string (*encode)(const Contents&);
  uint32_t max_side = 1U << 22;  ///< stb_image_write adds up the bytes of a row in an int.
};

constexpr uint32_t max_jpeg_side = 65535;

constexpr std::array formats{
    Format{".png", [](const Contents& of) { return codecs::encode_png(of.image, of.display); }},
    Format{".jpg", [](const Contents& of) { return codecs::encode_jpeg(of.image, of.display); }, max_jpeg_side},
    Format{".jpeg", [](const Contents& of) { return codecs::encode_jpeg(of.image, of.display); }, max_jpeg_side},
    Format{".exr", [](const Contents& of) { return codecs::encode_exr(of.image, of.metadata); }},
    Format{".pfm", [](const Contents& of) { return codecs::encode_pfm(of.image); }},
    Format{".hdr", [](const Contents& of) { return codecs::encode_hdr(of.image); }},
};

const Format& format_of(const std::filesystem::path& path) {
  const std::string extension = lowercase_extension(path);
  for (const Format& format : formats) {
    if (format.extension == extension) return format;
  }
  std::array<std::string_view, formats.size()> known;
  std::ranges::transform(formats, known.begin(), &Format::extension);
  throw InputError(fmt::format("{}: an image's name must end in one of {}", path.string(), fmt::join(known, ", ")));
}

float decode_srgb_word(uint16_t level) {
  static const std::vector<float> table = [] {
    std::vector<float> linear(size_t{UINT16_MAX} + 1);
    for (size_t i = 0; i < linear.size(); ++i) linear[i] = srgb_to_linear(static_cast<float>(i) / UINT16_MAX);
    return linear;
  }();
  return table[level];
}

float decode_srgb_byte(uint8_t level) { return decode_srgb_word(level * (UINT16_MAX / UINT8_MAX)); }

template <typename Sample, typename ToLinear>
Image to_image(Texels& texels, ToLinear to_linear) {
  Image image(texels.width, texels.height);
  const size_t step = texels.channels == 1 ? 0 : 1;
  const Sample* sample = codecs::samples_of<Sample>(texels).data();
  for (Rgb& pixel : image.pixels()) {
    pixel = {to_linear(sample[0]), to_linear(sample[step]), to_linear(sample[2 * step])};
    sample += texels.channels;
  }
  return image;
}

Image decode_image(std::string_view bytes) {
  Texels texels = codecs::decoder_of(bytes).decode(bytes, {.side = max_pixels, .pixels = max_pixels});
  if (texels.depth == TexelDepth::byte) return to_image<uint8_t>(texels, decode_srgb_byte);
  if (texels.depth == TexelDepth::word) return to_image<uint16_t>(texels, decode_srgb_word);
  return to_image<float>(texels, std::identity());
}

}  // namespace

void check_image_format(const std::filesystem::path& path, uint32_t width, uint32_t height) {
  const Format& format = format_of(path);
  if (codecs::SizeLimit{.side = format.max_side, .pixels = max_pixels}.allows(width, height)) return;
  throw InputError(fmt::format("{}: {}x{} does not fit a {} file, which holds from 1 to {} pixels a side and {} in all",
                               path.string(), width, height, format.extension, format.max_side, max_pixels));
}

void write_image(const std::filesystem::path& path, const Image& image, const Display& display,
                 const ImageMetadata& metadata) {
  check_image_format(path, image.width(), image.height());
  write_file(path, format_of(path).encode({image, display, metadata}));
}

Image read_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  try {
    return decode_image(bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: not a readable image: {}", path.string(), error.what()));
  }
}

}  // namespace twinray
