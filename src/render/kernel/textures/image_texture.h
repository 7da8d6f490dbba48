#pragma once

#include "base/math/portable.h"
#include "base/math/span.h"
#include "base/math/vector.h"

namespace twinray::kernel {

enum class Wrap : uint8_t { repeat, mirror, clamp };

/// Converts an sRGB-encoded value to a linear one.
TWINRAY_HD float decode_srgb(float encoded) {
  return encoded <= 0.04045f ? encoded / 12.92f : portable::exp(2.4f * portable::log(1 + (encoded - 1) / 1.055f));
}

/// An image in SceneView::texels, and how to sample it. Filtering is done in software, since the GPU's texture units
/// would not give the same bits as the CPU.
struct ImageTexture {
  uint32_t first_word;
  uint32_t width, height;  ///< 0 if there is no image.
  uint8_t channels;        ///< 1 or 4.
  uint8_t channel_bytes;   ///< 1 or 2 for normalised integers, and 4 for floats.
  Wrap wrap_u, wrap_v;
  bool is_srgb;
  bool is_nearest;  ///< Selects nearest-neighbour filtering instead of bilinear.
  uint8_t padding[2];

  /// Returns the filtered value as linear RGBA. `srgb_to_linear` is decode_srgb() of each of the 256 levels.
  TWINRAY_HD Vec4 at(Vec2 uv, Span<const uint32_t> texels, Span<const float> srgb_to_linear) const {
    const Neighbours x = neighbours(uv.x, width, wrap_u);
    const Neighbours y = neighbours(uv.y, height, wrap_v);
    const auto read = [&](uint32_t column, uint32_t row) {
      return texel(row * width + column, texels, srgb_to_linear);
    };
    if (is_nearest) return read(x.nearest(), y.nearest());
    const auto in_row = [&](uint32_t row) { return interpolate(read(x.before, row), read(x.after, row), x.fraction); };
    return interpolate(in_row(y.before), in_row(y.after), y.fraction);
  }

  TWINRAY_HD Vec4 texel(uint32_t index, Span<const uint32_t> texels, Span<const float> srgb_to_linear) const {
    if (channel_bytes == 1 && channels == 4 && is_srgb) {
      const uint32_t word = texels[first_word + index];
      return {srgb_to_linear[word & 0xff], srgb_to_linear[word >> 8 & 0xff], srgb_to_linear[word >> 16 & 0xff],
              static_cast<float>(word >> 24) / 255};
    }
    const auto channel = [&](uint32_t number) {
      const uint64_t byte = (uint64_t{index} * channels + number) * channel_bytes;
      const uint32_t bits = texels[first_word + static_cast<uint32_t>(byte / 4)] >> byte % 4 * 8;
      if (channel_bytes == 4) return bit_cast<float>(bits);
      const bool is_encoded = is_srgb && number < 3;
      if (channel_bytes == 1) return is_encoded ? srgb_to_linear[bits & 0xff] : static_cast<float>(bits & 0xff) / 255;
      const float level = static_cast<float>(bits & 0xffff) / 65535;
      return is_encoded ? decode_16_bit_srgb(level) : level;
    };
    return channels == 1 ? Vec4(Rgb(channel(0)), 1) : Vec4(channel(0), channel(1), channel(2), channel(3));
  }

 private:
  /// The two texels whose centres lie on either side of a coordinate.
  struct Neighbours {
    uint32_t before, after;
    float fraction;

    TWINRAY_HD uint32_t nearest() const { return fraction < 0.5f ? before : after; }
  };

  TWINRAY_HD_SHARED static float decode_16_bit_srgb(float level) { return decode_srgb(level); }

  TWINRAY_HD static Neighbours neighbours(float coordinate, uint32_t size, Wrap wrap) {
    if (wrap == Wrap::repeat) coordinate -= floor(coordinate);
    if (wrap == Wrap::mirror) coordinate = abs(coordinate - 2 * rint(coordinate / 2));
    const float past_before = fma(clamp(coordinate, 0.0f, 1.0f), static_cast<float>(size), 0.5f);
    const auto after = static_cast<uint32_t>(past_before);
    const uint32_t last = size - 1;
    return {after > 0 ? after - 1 : (wrap == Wrap::repeat ? last : 0),
            after <= last ? after : (wrap == Wrap::repeat ? 0 : last), past_before - floor(past_before)};
  }
};

}  // namespace twinray::kernel
