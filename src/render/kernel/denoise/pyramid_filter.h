#pragma once

#include "base/math/portable.h"
#include "render/kernel/denoise/convolution.h"

// The filter whose weights the denoiser's network predicts (after Vogels et al., "Denoising with Kernel Prediction and
// Asymmetric Loss Functions", 2018). It works on a pyramid of ever smaller images. Every result is a weighted mean of
// the noisy pixels, so the network cannot invent a colour, and colour and alpha stay in step.
//
// A network this small cannot work out from the guides which of its taps lie across an edge. So each weight is also
// lowered by the difference of the two pixels' guides, as in a cross-bilateral filter, and the network says by how
// much.

namespace twinray::kernel {

/// What is filtered: the colour with its alpha, and the albedo that guides it, both premultiplied by alpha.
struct FilteredPixel {
  Vec4 color{0};
  Vec4 albedo{0};

  TWINRAY_HD static FilteredPixel load(const FeatureMap& map, uint32_t x, uint32_t y) {
    const FourChannels color = map.at(0, x, y);
    const FourChannels albedo = map.at(1, x, y);
    return {bit_cast<Vec4>(color), bit_cast<Vec4>(albedo)};
  }

  TWINRAY_HD void store(const FeatureMap& map, uint32_t x, uint32_t y) const {
    map.at(0, x, y) = {{color.x, color.y, color.z, color.w}};
    map.at(1, x, y) = {{albedo.x, albedo.y, albedo.z, albedo.w}};
  }
};

/// A level of the noisy pyramid has the two planes of FilteredPixel, and then this one. It holds the normal, and the
/// square root of the mean albedo.
inline constexpr uint32_t guide_plane = 2;

TWINRAY_HD Vec4 guide_at(const FeatureMap& noisy, uint32_t x, uint32_t y) {
  const FourChannels guide = noisy.at(guide_plane, x, y);
  return bit_cast<Vec4>(guide);
}

/// The network's outputs for one pixel of one level. They are logits: each is the logarithm of a weight.
struct FilterLogits {
  static constexpr uint32_t planes = 8;

  // The first are for the 5x5 pixels around, row by row and without the corners.
  static constexpr uint32_t first_coarse = 21;  ///< For the four nearest pixels of the next level, nearest first.
  static constexpr uint32_t pooling = 25;       ///< For the pixel's own share of the next level.
  static constexpr uint32_t modulation = 26;    ///< For how far the result follows the albedo; on the first level only.
  static constexpr uint32_t normal_falloff = 27, albedo_falloff = 28;  ///< For the guides' squared differences.

  float values[4 * planes];

  TWINRAY_HD static FilterLogits load(const FeatureMap& map, uint32_t x, uint32_t y) {
    FilterLogits logits;
    TWINRAY_UNROLL
    for (uint32_t plane = 0; plane < planes; ++plane) {
      const FourChannels quad = map.at(plane, x, y);
      for (uint32_t channel = 0; channel < 4; ++channel) logits.values[4 * plane + channel] = quad.values[channel];
    }
    return logits;
  }

  /// The range is limited so that no sum of weights can overflow or be 0.
  TWINRAY_HD static float weight(float logit) { return portable::exp(clamp(logit, -30.0f, 30.0f)); }
};

class WeightedMean {
 public:
  TWINRAY_HD void add(const FilteredPixel& pixel, float weight) {
    sum_.color += pixel.color * weight;
    sum_.albedo += pixel.albedo * weight;
    weights_ += weight;
  }

  TWINRAY_HD FilteredPixel mean() const { return {sum_.color * (1 / weights_), sum_.albedo * (1 / weights_)}; }

  TWINRAY_HD float weights() const { return weights_; }

 private:
  FilteredPixel sum_;
  float weights_ = 0;
};

/// Makes the next level of the noisy pyramid.
struct WeightedPool {
  FeatureMap noisy, logits, output;

  TWINRAY_HD uint32_t size() const { return output.width * output.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    WeightedMean total;
    Vec4 guide(0);
    for (uint32_t corner = 0; corner < 4; ++corner) {
      const uint32_t x = item % output.width * 2 + corner % 2;
      const uint32_t y = item / output.width * 2 + corner / 2;
      const float weight =
          FilterLogits::weight(logits.at(FilterLogits::pooling / 4, x, y).values[FilterLogits::pooling % 4]);
      total.add(FilteredPixel::load(noisy, x, y), weight);
      guide += guide_at(noisy, x, y) * weight;
    }
    total.mean().store(output, item % output.width, item / output.width);
    guide *= 1 / total.weights();
    output.at(guide_plane, item % output.width, item / output.width) = {{guide.x, guide.y, guide.z, guide.w}};
  }
};

/// Filters one level, given the next one before and after its filtering. For the last level those have no pixels.
struct LevelFilter {
  FeatureMap noisy, logits, coarse_noisy, coarse, output;

  TWINRAY_HD uint32_t size() const { return noisy.width * noisy.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % noisy.width;
    const uint32_t y = item / noisy.width;
    filtered(FilterLogits::load(logits, x, y), x, y).store(output, x, y);
  }

  TWINRAY_HD FilteredPixel filtered(const FilterLogits& own, uint32_t x, uint32_t y) const {
    WeightedMean total;
    const Vec4 center = guide_at(noisy, x, y);
    const float normal_falloff = FilterLogits::weight(own.values[FilterLogits::normal_falloff]);
    const float albedo_falloff = FilterLogits::weight(own.values[FilterLogits::albedo_falloff]);
    const auto add = [&](const FeatureMap& map, const FeatureMap& guides, uint32_t tap_x, uint32_t tap_y, float logit) {
      if (tap_x >= map.width || tap_y >= map.height) return;
      const Vec4 difference = guide_at(guides, tap_x, tap_y) - center;
      const float penalty =
          fma(normal_falloff, length_squared(Vec3(difference)), albedo_falloff * square(difference.w));
      total.add(FilteredPixel::load(map, tap_x, tap_y), FilterLogits::weight(logit - penalty));
    };
    TWINRAY_UNROLL
    for (uint32_t tap = 0; tap < FilterLogits::first_coarse; ++tap) {
      const uint32_t place = tap + (tap < 3 ? 1 : (tap < 18 ? 2 : 3));
      add(noisy, noisy, x + place % 5 - 2, y + place / 5 - 2, own.values[tap]);
    }
    TWINRAY_UNROLL
    for (uint32_t tap = 0; tap < 4; ++tap)
      add(coarse, coarse_noisy, x / 2 + tap % 2 * (x % 2 * 2 - 1), y / 2 + tap / 2 * (y % 2 * 2 - 1),
          own.values[FilterLogits::first_coarse + tap]);
    return total.mean();
  }
};

}  // namespace twinray::kernel
