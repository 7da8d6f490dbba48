#include "base/image/image_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/xattr.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/image/codecs.h"
#include "base/image/color/srgb.h"
#include "base/image/picture.h"
#include "base/lowercase.h"
#include "base/read_file.h"
#include "base/write_file.h"

namespace twinray {
namespace {

/// The most pixels in a file. It also keeps the byte counts inside stb_image_write, which are ints, from overflowing.
constexpr int64_t max_pixels = 1 << 28;

struct EncoderInput {
  const Image& image;
  const Display& display;
  const ImageMetadata& metadata;
  const FileLayout& layout;
};

struct WritableFormat {
  std::string_view extension;
  std::string (*encode)(const EncoderInput&);
  uint32_t max_side = 1U << 22;  ///< stb_image_write adds up the bytes of a row in an int.
};

constexpr uint32_t max_jpeg_side = 65535;

std::string encode_tiff_picture(const EncoderInput& input) {
  return codecs::encode_tiff(picture_of(input.image, input.display, input.layout.encoding.bit_depth), &input.display);
}

constexpr std::array formats{
    WritableFormat{".png",
                   [](const EncoderInput& input) {
                     return codecs::encode_png(input.image, input.display, input.metadata,
                                               input.layout.encoding.bit_depth);
                   }},
    WritableFormat{".jpg", [](const EncoderInput& input) { return codecs::encode_jpeg(input.image, input.display); },
                   max_jpeg_side},
    WritableFormat{".jpeg", [](const EncoderInput& input) { return codecs::encode_jpeg(input.image, input.display); },
                   max_jpeg_side},
    WritableFormat{
        ".exr",
        [](const EncoderInput& input) { return codecs::encode_exr(input.image, input.metadata, input.layout); }},
    WritableFormat{".tif", encode_tiff_picture},
    WritableFormat{".tiff", encode_tiff_picture},
    WritableFormat{".pfm", [](const EncoderInput& input) { return codecs::encode_pfm(input.image); }},
    WritableFormat{".hdr", [](const EncoderInput& input) { return codecs::encode_hdr(input.image); }},
};

const WritableFormat& format_of(const std::filesystem::path& path) {
  const std::string extension = lowercase_extension(path);
  for (const WritableFormat& format : formats) {
    if (format.extension == extension) return format;
  }
  const std::vector<std::string> known = writable_image_extensions();
  throw InputError(fmt::format("{}: an image's name must end in one of {}", path.string(), fmt::join(known, ", ")));
}

/// The metadata that are kept in extended attributes: those that tell which render a file holds, and how much of it.
constexpr std::array attribute_keys{"twinray:render", "twinray:partial", "twinray:spp", "twinray:exposure"};

std::string attribute_for(std::string_view key) { return fmt::format("user.{}", key); }

/// Failures are ignored, so that a file system with no extended attributes still gets the image.
void write_attributes(const FileDescriptor& file, const ImageMetadata& metadata) {
  for (const char* key : attribute_keys) {
    if (const auto entry = metadata.find(key); entry != metadata.end())
      std::ignore = fsetxattr(file.number(), attribute_for(key).c_str(), entry->second.data(), entry->second.size(), 0);
  }
}

ImageMetadata read_attributes(const std::filesystem::path& path) {
  ImageMetadata metadata;
  for (const char* key : attribute_keys) {
    std::array<char, 64> value{};
    if (const ssize_t size = getxattr(path.c_str(), attribute_for(key).c_str(), value.data(), value.size()); size >= 0)
      metadata[key].assign(value.data(), size);
  }
  return metadata;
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

}  // namespace

StoredImage stored_image_of(Texels texels) {
  if (texels.depth == TexelDepth::byte) return to_image<uint8_t>(texels);
  if (texels.depth == TexelDepth::word) return to_image<uint16_t>(texels);
  return to_image<float>(texels);
}

std::vector<ExrChannel> channels_of(const Image& image, const std::string& prefix) {
  std::vector<ExrChannel> channels;
  channels.reserve(4);
  for (int channel = 0; channel < 3; ++channel)
    channels.push_back({prefix + "RGB"[channel], &image.at(0, 0)[channel], sizeof(Rgb), ExrChannel::Kind::color});
  if (!image.alpha().empty())
    channels.push_back({prefix + "A", image.alpha().data(), sizeof(float), ExrChannel::Kind::alpha});
  return channels;
}

std::vector<std::string> writable_image_extensions() {
  std::vector<std::string> extensions;
  extensions.reserve(formats.size());
  for (const WritableFormat& format : formats) extensions.emplace_back(format.extension);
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
  const WritableFormat& format = format_of(path);
  if (codecs::SizeLimit{.side = format.max_side, .pixels = max_pixels}.allows(width, height)) return;
  throw InputError(fmt::format("{}: {}x{} does not fit a {} file, which holds from 1 to {} pixels a side and {} in all",
                               path.string(), width, height, format.extension, format.max_side, max_pixels));
}

void write_image(const std::filesystem::path& path, const Image& image, const Display& display,
                 const ImageMetadata& metadata, const FileLayout& layout) {
  check_image_format(path, image.width(), image.height());
  const WritableFormat& format = format_of(path);
  if (is_stream(path)) return write_file(path, format.encode({image, display, metadata, layout}));
  if (format.extension == ".exr")
    return write_file_with(path, [&](const FileDescriptor& file) { codecs::write_exr(file, image, metadata, layout); });

  const std::string bytes = format.encode({image, display, metadata, layout});
  write_file_with(path, [&](const FileDescriptor& file) {
    file.write(bytes);
    if (!holds_metadata(path)) write_attributes(file, metadata);
  });
}

bool holds_metadata(const std::filesystem::path& path) {
  return lowercase_extension(path) == ".exr" || lowercase_extension(path) == ".png";
}

ImageMetadata read_metadata(const std::filesystem::path& path) {
  if (!holds_metadata(path)) return read_attributes(path);
  const MappedFile file(path);
  return with_error_context(path.string(), [&] {
    if (codecs::decoder_of(file.bytes()).extension != ".exr") return codecs::decode_png_text(file.bytes());
    return codecs::decode_exr_header(file.bytes(), {max_pixels, max_pixels}).metadata;
  });
}

StoredImage read_stored_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  return with_error_context(path.string() + ": not a readable image", [&] {
    const codecs::Decoder& decoder = codecs::decoder_of(bytes);
    const auto decode = decoder.extension == ".exr" ? codecs::decode_exr_data : decoder.decode;
    return stored_image_of(decode(bytes, {.side = max_pixels, .pixels = max_pixels}));
  });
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
