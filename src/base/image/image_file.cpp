#include "base/image/image_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/image/codecs.h"
#include "base/image/srgb.h"
#include "base/lowercase.h"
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
  std::span<const ExrChannel> more;
};

struct Format {
  std::string_view extension;
  std::string (*encode)(const Contents&);
  uint32_t max_side = 1U << 22;  ///< stb_image_write adds up the bytes of a row in an int.
};

constexpr uint32_t max_jpeg_side = 65535;

constexpr std::array formats{
    Format{".png", [](const Contents& of) { return codecs::encode_png(of.image, of.display, of.metadata); }},
    Format{".jpg", [](const Contents& of) { return codecs::encode_jpeg(of.image, of.display); }, max_jpeg_side},
    Format{".jpeg", [](const Contents& of) { return codecs::encode_jpeg(of.image, of.display); }, max_jpeg_side},
    Format{".exr", [](const Contents& of) { return codecs::encode_exr(of.image, of.metadata, of.more); }},
    Format{".pfm", [](const Contents& of) { return codecs::encode_pfm(of.image); }},
    Format{".hdr", [](const Contents& of) { return codecs::encode_hdr(of.image); }},
};

const Format& format_of(const std::filesystem::path& path) {
  const std::string extension = lowercase_extension(path);
  for (const Format& format : formats) {
    if (format.extension == extension) return format;
  }
  const std::vector<std::string> known = writable_image_extensions();
  throw InputError(fmt::format("{}: an image's name must end in one of {}", path.string(), fmt::join(known, ", ")));
}

template <typename Sample>
StoredImage to_image(Texels& texels) {
  constexpr float unit = std::integral<Sample> ? std::numeric_limits<Sample>::max() : 1;
  Image image(texels.width, texels.height);
  const size_t step = texels.channels == 1 ? 0 : 1;
  const Sample* sample = codecs::samples_of<Sample>(texels).data();
  for (size_t pixel = 0; pixel < image.pixels().size(); ++pixel, sample += texels.channels) {
    const Rgb color(sample[0], sample[step], sample[2 * step]);
    image.pixels()[pixel] = std::integral<Sample> ? color / unit : color;
    if (texels.channels == 1 || sample[3] == unit) continue;
    (image.alpha().empty() ? image.add_alpha() : image.alpha())[pixel] = sample[3] / unit;
  }
  return {std::move(image), std::integral<Sample>};
}

StoredImage decode_image(std::string_view bytes) {
  Texels texels = codecs::decoder_of(bytes).decode(bytes, {.side = max_pixels, .pixels = max_pixels});
  if (texels.depth == TexelDepth::byte) return to_image<uint8_t>(texels);
  if (texels.depth == TexelDepth::word) return to_image<uint16_t>(texels);
  return to_image<float>(texels);
}

}  // namespace

std::vector<std::string> writable_image_extensions() {
  std::vector<std::string> extensions;
  extensions.reserve(formats.size());
  for (const Format& format : formats) extensions.emplace_back(format.extension);
  return extensions;
}

std::vector<std::string> readable_image_extensions() {
  std::vector<std::string> extensions = writable_image_extensions();
  for (const codecs::Decoder& decoder : codecs::all_decoders()) {
    if (std::ranges::count(extensions, decoder.extension) == 0) extensions.emplace_back(decoder.extension);
  }
  return extensions;
}

void check_image_format(const std::filesystem::path& path, uint32_t width, uint32_t height) {
  const Format& format = format_of(path);
  if (codecs::SizeLimit{.side = format.max_side, .pixels = max_pixels}.allows(width, height)) return;
  throw InputError(fmt::format("{}: {}x{} does not fit a {} file, which holds from 1 to {} pixels a side and {} in all",
                               path.string(), width, height, format.extension, format.max_side, max_pixels));
}

void write_image(const std::filesystem::path& path, const Image& image, const Display& display,
                 const ImageMetadata& metadata, std::span<const ExrChannel> more) {
  check_image_format(path, image.width(), image.height());
  write_file(path, format_of(path).encode({image, display, metadata, more}));
}

StoredImage read_stored_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  return blame(path.string() + ": not a readable image", [&] { return decode_image(bytes); });
}

Image linear_image(const StoredImage& stored) {
  Image image(stored.image.width(), stored.image.height());
  tbb::parallel_for(size_t{0}, image.pixels().size(), [&](size_t pixel) {
    const Rgb value = stored.image.pixels()[pixel];
    image.pixels()[pixel] = stored.is_encoded ? each_channel(value, srgb_to_linear) : value;
  });
  return image;
}

}  // namespace twinray
