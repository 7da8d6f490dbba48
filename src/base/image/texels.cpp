#include "base/image/texels.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/image/codecs.h"

namespace twinray {
namespace {

constexpr codecs::SizeLimit texture_limit{.side = 1 << 16, .pixels = 1 << 29};

constexpr float largest_half = 65504;

/// The largest texel value. Its square is still a finite float.
constexpr float brightest = 1e18f;

/// Clamps invalid samples. An infinity is a value that overflowed its format, usually half floats, so it becomes the
/// brightest finite value in the image, and at least the largest half.
void repair(Texels& texels) {
  const std::span samples = codecs::samples_of<float>(texels);
  float overflowed = largest_half;
  // This first test has no branch, so that the usual image, which needs no repair, is passed over quickly.
  uint32_t is_invalid = 0;
  for (const float sample : samples)
    is_invalid |= std::bit_cast<uint32_t>(sample) > std::bit_cast<uint32_t>(brightest) ? 1 : 0;
  if (is_invalid == 0) return;

  if (std::ranges::find(samples, infinity) != samples.end()) {
    texels.is_interpreted = true;
    for (const float sample : samples) overflowed = sample > overflowed && sample < infinity ? sample : overflowed;
  }
  for (size_t first = 0; first < samples.size(); first += texels.channels) {
    bool was_valid = true;
    for (float& sample : samples.subspan(first, texels.channels)) {
      was_valid &= sample >= 0 && sample <= brightest;
      sample = clamp(sample == infinity ? overflowed : sample, 0.0f, brightest);
    }
    if (!was_valid) ++texels.repaired;
  }
}

}  // namespace

Texels decode_texels(std::string_view file_bytes) {
  Texels texels = codecs::decoder_of(file_bytes).decode(file_bytes, texture_limit);
  if (texels.depth == TexelDepth::real) repair(texels);
  return texels;
}

uint64_t decoded_size(std::string_view file_bytes) {
  const auto [width, height, texel_bytes] = codecs::decoder_of(file_bytes).measure(file_bytes);
  texture_limit.check(width, height);
  return width * height * texel_bytes;
}

Texels with_straight_alpha(Texels texels) {
  if (!std::exchange(texels.is_premultiplied, false) || texels.channels != 4) return texels;
  const std::span samples = codecs::samples_of<float>(texels);
  for (size_t first = 0; first < samples.size(); first += 4) {
    const float alpha = samples[first + 3];
    if (!(alpha > 0 && alpha < 1)) continue;
    for (float& sample : samples.subspan(first, 3)) sample = min(sample / alpha, brightest);
  }
  return texels;
}

bool is_known_image(std::string_view file_bytes) { return codecs::is_recognised(file_bytes); }

std::string_view extension_of(std::string_view file_bytes) { return codecs::decoder_of(file_bytes).extension; }

Texels texels_from(uint32_t width, uint32_t height, uint32_t channels, TexelDepth depth, const void* samples) {
  texture_limit.check(width, height);
  if (depth == TexelDepth::byte)
    return codecs::pack_texels(width, height, channels, static_cast<const uint8_t*>(samples));
  if (depth == TexelDepth::word)
    return codecs::pack_texels(width, height, channels, static_cast<const uint16_t*>(samples));
  Texels texels = codecs::pack_texels(width, height, channels, static_cast<const float*>(samples));
  repair(texels);
  return texels;
}

std::string encode_texels(const Texels& texels) {
  return texels.depth == TexelDepth::real ? codecs::encode_tiff(texels) : codecs::encode_png(texels);
}

Texels texels_of(const Image& image) {
  const auto* samples = reinterpret_cast<const float*>(image.pixels().data());
  Texels texels = codecs::pack_texels(image.width(), image.height(), 3, samples);
  repair(texels);
  return texels;
}

}  // namespace twinray
