#include "base/image/image_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/image/codecs.h"
#include "base/read_file.h"
#include "base/write_file.h"

namespace twinray {
namespace {

struct Contents {
  const Image& image;
  const Display& display;
  const ImageMetadata& metadata;
};

struct Format {
  std::string_view extension;
  std::string (*encode)(const Contents&);
  Image (*decode)(std::string_view);
  uint32_t max_side = 1U << 22;  ///< stb_image_write adds up the bytes of a row in an int.
};

constexpr uint32_t max_jpeg_side = 65535;

constexpr std::array formats{
    Format{".png", [](const Contents& of) { return codecs::encode_png(of.image, of.display); },
           codecs::decode_with_stb},
    Format{".jpg", [](const Contents& of) { return codecs::encode_jpeg(of.image, of.display); },
           codecs::decode_with_stb, max_jpeg_side},
    Format{".jpeg", [](const Contents& of) { return codecs::encode_jpeg(of.image, of.display); },
           codecs::decode_with_stb, max_jpeg_side},
    Format{".exr", [](const Contents& of) { return codecs::encode_exr(of.image, of.metadata); }, codecs::decode_exr},
    Format{".pfm", [](const Contents& of) { return codecs::encode_pfm(of.image); }, codecs::decode_pfm},
    Format{".hdr", [](const Contents& of) { return codecs::encode_hdr(of.image); }, codecs::decode_with_stb},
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

bool is_within_limits(int64_t width, int64_t height, int64_t max_side) {
  return min(width, height) >= 1 && max(width, height) <= max_side && width * height <= int64_t{codecs::max_pixels};
}

}  // namespace

void codecs::check_claimed_size(int64_t width, int64_t height) {
  if (is_within_limits(width, height, max_pixels)) return;
  throw InputError(fmt::format("it claims {}x{} pixels, but an image has from 1 to {}", width, height, max_pixels));
}

void check_image_format(const std::filesystem::path& path, uint32_t width, uint32_t height) {
  const Format& format = format_of(path);
  if (is_within_limits(width, height, format.max_side)) return;
  throw InputError(fmt::format("{}: {}x{} does not fit a {} file, which holds from 1 to {} pixels a side and {} in all",
                               path.string(), width, height, format.extension, format.max_side, codecs::max_pixels));
}

void write_image(const std::filesystem::path& path, const Image& image, const Display& display,
                 const ImageMetadata& metadata) {
  check_image_format(path, image.width(), image.height());
  write_file(path, format_of(path).encode({image, display, metadata}));
}

Image read_image(const std::filesystem::path& path) {
  const Format& format = format_of(path);
  const std::string bytes = read_file(path);
  try {
    return format.decode(bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: not a readable image: {}", path.string(), error.what()));
  }
}

}  // namespace twinray
