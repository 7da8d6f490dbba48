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

/// Returns the lowest byte divided by 255, correctly rounded. One step of Newton's method is quicker than dividing.
TWINRAY_HD float decode_8_bits(uint32_t bits) {
  const auto level = static_cast<float>(bits & 0xff);
  const float estimate = level * (1.0f / 255);
  return fma(fma(estimate, -255.0f, level), 1.0f / 255, estimate);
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
    const glm::uvec4 indices(y.before * width + x.before, y.before * width + x.after, y.after * width + x.before,
                             y.after * width + x.after);
    const auto filtered = [&](auto texel_at) {
      if (is_nearest) return texel_at(y.nearest() * width + x.nearest());
      return interpolate(interpolate(texel_at(indices.x), texel_at(indices.y), x.fraction),
                         interpolate(texel_at(indices.z), texel_at(indices.w), x.fraction), y.fraction);
    };

    // The usual formats have code without branches, so that a GPU waits only once for all four texels.
    if (channels == 4 && channel_bytes == 1 && is_srgb) {
      return filtered([&](uint32_t index) {
        const uint32_t word = texels[first_word + index];
        return Vec4(srgb_to_linear[word & 0xff], srgb_to_linear[word >> 8 & 0xff], srgb_to_linear[word >> 16 & 0xff],
                    decode_8_bits(word >> 24));
      });
    }
    if (channels == 4 && channel_bytes == 1) {
      return filtered([&](uint32_t index) {
        const uint32_t word = texels[first_word + index];
        return Vec4(decode_8_bits(word), decode_8_bits(word >> 8), decode_8_bits(word >> 16),
                    decode_8_bits(word >> 24));
      });
    }
    if (channels == 4 && channel_bytes == 4) {
      return filtered([&](uint32_t index) {
        const auto channel = [&](uint32_t number) { return bit_cast<float>(texels[first_word + 4 * index + number]); };
        return Vec4(channel(0), channel(1), channel(2), channel(3));
      });
    }
    return filtered([&](uint32_t index) { return any_texel(index, texels, srgb_to_linear); });
  }

 private:
  /// The two texels whose centres lie on either side of a coordinate.
  struct Neighbours {
    uint32_t before, after;
    float fraction;

    TWINRAY_HD uint32_t nearest() const { return fraction < 0.5f ? before : after; }
  };

  /// Reads a texel of any format.
  TWINRAY_HD Vec4 any_texel(uint32_t index, Span<const uint32_t> texels, Span<const float> srgb_to_linear) const {
    const auto channel = [&](uint32_t number) {
      const uint64_t byte = (uint64_t{index} * channels + number) * channel_bytes;
      const uint32_t bits = texels[first_word + static_cast<uint32_t>(byte / 4)] >> byte % 4 * 8;
      if (channel_bytes == 4) return bit_cast<float>(bits);
      const bool is_encoded = is_srgb && number < 3;
      if (channel_bytes == 1) return is_encoded ? srgb_to_linear[bits & 0xff] : decode_8_bits(bits);
      return decode_16_bits(bits, is_encoded);
    };
    return channels == 1 ? Vec4(Rgb(channel(0)), 1) : Vec4(channel(0), channel(1), channel(2), channel(3));
  }

  TWINRAY_HD_SHARED static float decode_16_bits(uint32_t bits, bool is_srgb) {
    const float level = static_cast<float>(bits & 0xffff) / 65535;
    return is_srgb ? decode_srgb(level) : level;
  }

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
