#pragma once

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "base/file_descriptor.h"
#include "base/image/image_file.h"
#include "base/image/texels.h"

// Between images and the bytes of their files. Decoders give the samples that the file holds, sound or not. They throw
// InputError with the cause; the caller adds the path.

namespace twinray::codecs {

struct SizeLimit {
  int64_t side, pixels;

  bool allows(int64_t width, int64_t height) const {
    return min(width, height) >= 1 && max(width, height) <= side && width * height <= pixels;
  }

  /// For a decoder to call before it allocates what a header asks for.
  void check_claim(int64_t width, int64_t height) const;
};

/// For a decoder to call before it allocates: refuses a file that is too short to hold the pixels that it claims.
/// `densest` is the most pixels that one byte of the format can stand for.
void check_length(std::string_view bytes, int64_t pixels, int64_t densest);

/// What a header says that decoding will give.
struct Footprint {
  int64_t width, height, texel_bytes;

  /// For a file with this many channels, each of this many bytes once decoded.
  static Footprint of(int64_t width, int64_t height, int64_t channels, int64_t sample_bytes) {
    return {width, height, (channels == 1 ? 1 : 4) * sample_bytes};
  }
};

struct Decoder {
  std::string_view extension;
  bool (*recognises)(std::string_view bytes);
  Footprint (*measure)(std::string_view bytes);
  Texels (*decode)(std::string_view bytes, SizeLimit limit);
};

std::span<const Decoder> all_decoders();

/// These go by a file's first bytes. The second throws InputError if no decoder knows them.
bool is_recognised(std::string_view bytes);
const Decoder& decoder_of(std::string_view bytes);

/// `Sample` must be of the texels' depth.
template <Number Sample>
std::span<Sample> samples_of(Texels& texels) {
  return {reinterpret_cast<Sample*>(texels.bytes.data()), texels.bytes.size() / sizeof(Sample)};
}

/// With every sample zero.
template <Number Sample>
Texels blank_texels(uint32_t width, uint32_t height, uint32_t channels) {
  constexpr TexelDepth whole_depth = sizeof(Sample) == 1 ? TexelDepth::byte : TexelDepth::word;
  return {.width = width,
          .height = height,
          .channels = channels,
          .depth = std::floating_point<Sample> ? TexelDepth::real : whole_depth,
          .bytes = std::vector<uint8_t>(sizeof(Sample) * channels * width * height)};
}

/// From pixels of 1 to 4 `channels`: grey, grey and alpha, RGB, or RGBA.
template <Number Sample>
Texels pack_texels(uint32_t width, uint32_t height, uint32_t channels, const Sample* source) {
  Texels texels = blank_texels<Sample>(width, height, channels == 1 ? 1 : 4);
  const std::span target = samples_of<Sample>(texels);
  if (channels == texels.channels) {
    std::copy_n(source, target.size(), target.begin());
    return texels;
  }
  constexpr Sample opaque = std::floating_point<Sample> ? Sample{1} : std::numeric_limits<Sample>::max();
  const bool is_grey = channels == 2;
  for (size_t first = 0; first < target.size(); first += 4, source += channels) {
    for (size_t channel = 0; channel < 3; ++channel) target[first + channel] = source[is_grey ? 0 : channel];
    target[first + 3] = is_grey ? source[1] : opaque;
  }
  return texels;
}

std::string encode_png(const Image& image, const Display& display, const ImageMetadata& metadata = {});
ImageMetadata decode_png_text(std::string_view bytes);
Footprint measure_png(std::string_view bytes);
Texels decode_png(std::string_view bytes, SizeLimit limit);

std::string encode_jpeg(const Image& image, const Display& display);

/// JPEG, BMP or TGA.
Footprint measure_8_bits(std::string_view bytes);
Texels decode_8_bits(std::string_view bytes, SizeLimit limit);

std::string encode_hdr(const Image& image);
Footprint measure_hdr(std::string_view bytes);
Texels decode_hdr(std::string_view bytes, SizeLimit limit);

std::string encode_exr(const Image& image, const ImageMetadata& metadata, const ExrLayout& layout = {});

/// The same bytes, straight to a file. Throws std::system_error.
void write_exr(const FileDescriptor& file, const Image& image, const ImageMetadata& metadata, const ExrLayout& layout);

/// The picture: the display window, in Rec. 709.
Footprint measure_exr(std::string_view bytes);
Texels decode_exr(std::string_view bytes, SizeLimit limit);

/// The stored values: the data window, in the file's own primaries.
Texels decode_exr_data(std::string_view bytes, SizeLimit limit);

struct ExrHeader {
  uint32_t width, height;
  ImageMetadata metadata;
  std::set<std::string> channels;
};

/// The second writes through the targets, which must have room for the size that the first gave.
ExrHeader decode_exr_header(std::string_view bytes, SizeLimit limit);
void decode_exr_channels(std::string_view bytes, std::span<const ExrChannel> targets);

std::string encode_pfm(const Image& image);
Footprint measure_pfm(std::string_view bytes);
Texels decode_pfm(std::string_view bytes, SizeLimit limit);

Footprint measure_webp(std::string_view bytes);
Texels decode_webp(std::string_view bytes, SizeLimit limit);

/// Of a file with several images, the first.
Footprint measure_tiff(std::string_view bytes);
Texels decode_tiff(std::string_view bytes, SizeLimit limit);

/// Of an animation, the first frame.
Footprint measure_gif(std::string_view bytes);
Texels decode_gif(std::string_view bytes, SizeLimit limit);

}  // namespace twinray::codecs
