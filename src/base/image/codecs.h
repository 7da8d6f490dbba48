#pragma once

#include <algorithm>
#include <cstring>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "base/file_descriptor.h"
#include "base/image/image_file.h"
#include "base/image/texels.h"

// The encoders and decoders of each image format. Decoders return the samples that the file holds, even NaNs and
// negative values. They throw InputError with the cause; the caller adds the path.

namespace twinray::codecs {

/// The largest image that may be decoded or written: the length of a side, and the number of pixels.
struct SizeLimit {
  int64_t side, pixels;

  bool allows(int64_t width, int64_t height) const {
    return min(width, height) >= 1 && max(width, height) <= side && width * height <= pixels;
  }

  /// Throws ImageTooLarge past the limit, and InputError for an empty size. A decoder calls it before it allocates what
  /// a header asks for.
  void check(int64_t width, int64_t height) const;
};

/// Throws InputError if the file is too short to hold the pixels that its header claims. A decoder calls it before it
/// allocates. `max_pixels_per_byte` is the format's best possible compression.
void check_file_length(std::string_view bytes, int64_t pixels, int64_t max_pixels_per_byte);

/// The size of the texels that decoding will give, according to a file's header.
struct DecodedSize {
  int64_t width, height, texel_bytes;

  /// The size for a file with `channels` channels, each of `sample_bytes` bytes once decoded.
  static DecodedSize of(int64_t width, int64_t height, int64_t channels, int64_t sample_bytes) {
    return {width, height, (channels == 1 ? 1 : 4) * sample_bytes};
  }
};

/// A readable format. `measure` reads only the header. `decode` checks the size against the limit before it allocates.
struct Decoder {
  std::string_view extension;
  bool (*recognises)(std::string_view bytes);
  DecodedSize (*measure)(std::string_view bytes);
  Texels (*decode)(std::string_view bytes, SizeLimit limit);
};

std::span<const Decoder> all_decoders();

/// Whether any decoder recognises the file's first bytes.
bool is_recognised(std::string_view bytes);
/// Returns the decoder that recognises the file's first bytes. Throws InputError if there is none.
const Decoder& decoder_of(std::string_view bytes);

/// Views the texels' bytes as samples. `Sample` must match their depth.
template <Number Sample>
std::span<Sample> samples_of(Texels& texels) {
  return {reinterpret_cast<Sample*>(texels.bytes.data()), texels.bytes.size() / sizeof(Sample)};
}

/// Allocates texels with every sample zero.
template <Number Sample>
Texels blank_texels(uint32_t width, uint32_t height, uint32_t channels) {
  constexpr TexelDepth integer_depth = sizeof(Sample) == 1 ? TexelDepth::byte : TexelDepth::word;
  return {.width = width,
          .height = height,
          .channels = channels,
          .depth = std::floating_point<Sample> ? TexelDepth::real : integer_depth,
          .bytes = std::vector<uint8_t>(sizeof(Sample) * channels * width * height)};
}

/// Makes grey or RGBA texels from pixels of 1 to 4 `channels`: grey, grey and alpha, RGB, or RGBA.
template <Number Sample>
Texels pack_texels(uint32_t width, uint32_t height, uint32_t channels, const Sample* source) {
  Texels texels = blank_texels<Sample>(width, height, channels == 1 ? 1 : 4);
  const std::span target = samples_of<Sample>(texels);
  if (channels == texels.channels) {
    std::copy_n(source, target.size(), target.begin());
    return texels;
  }
  constexpr Sample opaque = std::floating_point<Sample> ? Sample{1} : std::numeric_limits<Sample>::max();
  Sample* const end = target.data() + target.size();
  if (channels == 2) {
    for (Sample* texel = target.data(); texel != end; texel += 4, source += 2) {
      texel[0] = texel[1] = texel[2] = source[0];
      texel[3] = source[1];
    }
    return texels;
  }
  // Copying four samples at once is much faster than three, and only the last texel has none after it to copy.
  for (Sample* texel = target.data(); texel != end; texel += 4, source += 3) {
    texel + 4 == end ? std::memcpy(texel, source, 3 * sizeof(Sample)) : std::memcpy(texel, source, 4 * sizeof(Sample));
    texel[3] = opaque;
  }
  return texels;
}

std::string encode_png(const Image& image, const Display& display, const ImageMetadata& metadata = {},
                       uint32_t bit_depth = 8);
/// Encodes integer samples as they are, with no colour space. They may also have 3 channels here.
std::string encode_png(const Texels& texels, const ImageMetadata& metadata = {});
ImageMetadata decode_png_text(std::string_view bytes);
DecodedSize measure_png(std::string_view bytes);
Texels decode_png(std::string_view bytes, SizeLimit limit);

std::string encode_jpeg(const Image& image, const Display& display);

/// JPEG, BMP and TGA are all read by stb_image.
DecodedSize measure_with_stb(std::string_view bytes);
Texels decode_with_stb(std::string_view bytes, SizeLimit limit);

std::string encode_hdr(const Image& image);
DecodedSize measure_hdr(std::string_view bytes);
Texels decode_hdr(std::string_view bytes, SizeLimit limit);

std::string encode_exr(const Image& image, const ImageMetadata& metadata, const FileLayout& layout = {});

/// Writes the bytes of encode_exr() straight to a file. Throws std::system_error.
void write_exr(const FileDescriptor& file, const Image& image, const ImageMetadata& metadata, const FileLayout& layout);

/// Measures the display window.
DecodedSize measure_exr(std::string_view bytes);
/// Decodes the image as it is meant to be seen: the display window, converted to Rec. 709.
Texels decode_exr(std::string_view bytes, SizeLimit limit);

/// Decodes the values as they are stored: the data window, in the file's own primaries.
Texels decode_exr_data(std::string_view bytes, SizeLimit limit);

struct ExrHeader {
  uint32_t width, height;
  ImageMetadata metadata;
  std::set<std::string> channels;
};

/// Reads the size of the data window, the string attributes and the names of the channels.
ExrHeader decode_exr_header(std::string_view bytes, SizeLimit limit);
/// Decodes the named channels into the targets, which must have room for the size that decode_exr_header() gave.
void decode_exr_channels(std::string_view bytes, std::span<const ExrChannel> targets);

std::string encode_pfm(const Image& image);
DecodedSize measure_pfm(std::string_view bytes);
Texels decode_pfm(std::string_view bytes, SizeLimit limit);

DecodedSize measure_webp(std::string_view bytes);
Texels decode_webp(std::string_view bytes, SizeLimit limit);

/// Encodes samples as they are, without compression. If they are a picture for a display, they may also have 3
/// channels, and are compressed and tagged.
std::string encode_tiff(const Texels& texels, const Display* display = nullptr);
/// Only the first image of a TIFF file is read.
DecodedSize measure_tiff(std::string_view bytes);
Texels decode_tiff(std::string_view bytes, SizeLimit limit);

/// Only the first frame of an animated GIF is read.
DecodedSize measure_gif(std::string_view bytes);
Texels decode_gif(std::string_view bytes, SizeLimit limit);

/// An IES LM-63 photometric file decodes to a grey image of candelas. Its rows run from the nadir to the zenith, and
/// its columns once around from the horizontal angle 0.
bool is_ies(std::string_view bytes);
DecodedSize measure_ies(std::string_view bytes);
Texels decode_ies(std::string_view bytes, SizeLimit limit);

}  // namespace twinray::codecs
