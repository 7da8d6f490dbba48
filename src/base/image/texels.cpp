#include "base/image/texels.h"

#include "base/image/codecs.h"

namespace twinray {
namespace {

constexpr codecs::SizeLimit texture_limit{.side = 1 << 16, .pixels = 1 << 29};

/// Its square is still a finite float.
constexpr float brightest = 1e18f;

/// Colour under an alpha of 0 cannot be divided, and stays as it is.
void straighten_alpha(Texels& texels) {
  if (texels.channels != 4) return;
  const std::span samples = codecs::samples_of<float>(texels);
  for (size_t first = 0; first < samples.size(); first += 4) {
    const float alpha = samples[first + 3];
    if (!(alpha > 0 && alpha < 1)) continue;
    for (float& sample : samples.subspan(first, 3)) sample /= alpha;
  }
}

void repair(Texels& texels) {
  const std::span samples = codecs::samples_of<float>(texels);
  for (size_t first = 0; first < samples.size(); first += texels.channels) {
    bool was_sound = true;
    for (float& sample : samples.subspan(first, texels.channels)) {
      was_sound &= sample >= 0 && sample <= brightest;
      sample = clamp(sample, 0.0f, brightest);
    }
    if (!was_sound) ++texels.repaired;
  }
}

}  // namespace

Texels decode_texels(std::string_view file_bytes) {
  const codecs::Decoder& decoder = codecs::decoder_of(file_bytes);
  Texels texels = decoder.decode(file_bytes, texture_limit);
  if (decoder.is_premultiplied) straighten_alpha(texels);
  if (texels.depth == TexelDepth::real) repair(texels);
  return texels;
}

bool is_known_image(std::string_view file_bytes) { return codecs::is_recognised(file_bytes); }

std::string_view extension_of(std::string_view file_bytes) { return codecs::decoder_of(file_bytes).extension; }

Texels texels_of(const Image& image) {
  const auto* samples = reinterpret_cast<const float*>(image.pixels().data());
  Texels texels = codecs::pack_texels(image.width(), image.height(), 3, samples);
  repair(texels);
  return texels;
}

}  // namespace twinray
