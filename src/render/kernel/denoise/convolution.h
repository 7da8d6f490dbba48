#pragma once

#include "base/math/span.h"
#include "base/math/vector.h"

#if defined(__AVX2__) && !defined(__CUDACC__)
#include <immintrin.h>
#endif

// The layers of the denoiser's network. Every output is a chain of fused multiply-adds in one fixed order, so all
// devices give the same bits.

namespace twinray::kernel {

/// Four channels of one pixel.
struct alignas(16) FourChannels {
  float values[4];
};

/// An image of many channels, stored as planes of four.
struct FeatureMap {
  Span<FourChannels> quads;
  uint32_t width = 0, height = 0;
  uint32_t planes = 0;

  TWINRAY_HD FourChannels& at(uint32_t plane, uint32_t x, uint32_t y) const {
    return quads[(plane * height + y) * width + x];
  }
};

/// The weights or the sums of sixteen output channels.
struct alignas(16) ChannelGroup {
  static constexpr uint32_t size = 16;

  float values[size];

  TWINRAY_HD void add_product(const ChannelGroup& weights, float input) {
#if defined(__AVX2__) && !defined(__CUDACC__)
    for (uint32_t first = 0; first < size; first += 8) {
      _mm256_storeu_ps(values + first, _mm256_fmadd_ps(_mm256_loadu_ps(weights.values + first), _mm256_set1_ps(input),
                                                       _mm256_loadu_ps(values + first)));
    }
#else
    TWINRAY_UNROLL
    for (uint32_t channel = 0; channel < size; ++channel)
      values[channel] = fma(weights.values[channel], input, values[channel]);
#endif
  }
};

/// A convolution that is `side` pixels wide and high, with zeros beyond the edges. Its input channels are those of
/// `coarse`, which has half the resolution and may have none, and then those of `fine`.
///
/// The weights of each group of output channels are its bias and then, from the slowest index to the fastest: the input
/// plane, the tap's X, the tap's Y and the channel in the plane.
template <uint32_t side>
struct Convolution {
  /// One item of work is a column of this many pixels, for one group of output channels.
  static constexpr uint32_t rows = 4;

  FeatureMap coarse, fine, output;
  Span<const ChannelGroup> weights;
  bool has_relu;

  TWINRAY_HD static constexpr uint32_t weights_per_group(uint32_t input_planes) {
    return 1 + input_planes * side * side * 4;
  }

  TWINRAY_HD uint32_t groups() const { return output.planes / 4; }
  TWINRAY_HD uint32_t size() const { return divide_rounding_up(output.height, rows) * groups() * output.width; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % output.width;
    const uint32_t group = item / output.width % groups();
    const uint32_t top = item / output.width / groups() * rows;
    const ChannelGroup* next = &weights[group * weights_per_group(coarse.planes + fine.planes)];
    ChannelGroup sums[rows] = {*next, *next, *next, *next};
    ++next;
    for (uint32_t plane = 0; plane < coarse.planes + fine.planes; ++plane) {
      const bool is_coarse = plane < coarse.planes;
      const FourChannels* const source = is_coarse ? &coarse.at(plane, 0, 0) : &fine.at(plane - coarse.planes, 0, 0);
      for (uint32_t tap = 0; tap < side; ++tap, next += side * 4)
        add_column(sums, next, source, is_coarse ? 1 : 0, x + tap - side / 2, top - side / 2);
    }

    TWINRAY_UNROLL
    for (uint32_t row = 0; row < rows; ++row) {
      if (top + row >= output.height) break;
      TWINRAY_UNROLL
      for (uint32_t plane = 0; plane < 4; ++plane) {
        const auto activated = [&](uint32_t channel) {
          const float sum = sums[row].values[4 * plane + channel];
          return has_relu ? max(sum, 0.0f) : sum;
        };
        output.at(4 * group + plane, x, top + row) = {{activated(0), activated(1), activated(2), activated(3)}};
      }
    }
  }

 private:
  /// Adds the taps of one plane that have one X. Coordinates beyond the left and the top have wrapped around.
  TWINRAY_HD void add_column(ChannelGroup (&sums)[rows], const ChannelGroup* taps, const FourChannels* source,
                             uint32_t shift, uint32_t x, uint32_t top) const {
    FourChannels inputs[rows + side - 1];
    TWINRAY_UNROLL
    for (uint32_t row = 0; row < rows + side - 1; ++row) {
      const uint32_t y = top + row;
      inputs[row] = x < output.width && y < output.height
                        ? source[(y >> shift) * (output.width >> shift) + (x >> shift)]
                        : FourChannels{};
    }
    TWINRAY_UNROLL
    for (uint32_t tap = 0; tap < 4 * side; ++tap) {
      const ChannelGroup weight = taps[tap];
      TWINRAY_UNROLL
      for (uint32_t row = 0; row < rows; ++row) sums[row].add_product(weight, inputs[row + tap / 4].values[tap % 4]);
    }
  }
};

/// Halves the resolution, by the maximum of each 2x2 pixels.
struct MaxPool {
  FeatureMap input, output;

  TWINRAY_HD uint32_t size() const { return output.planes * output.height * output.width; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % output.width * 2;
    const uint32_t y = item / output.width % output.height * 2;
    const uint32_t plane = item / output.width / output.height;
    FourChannels largest = input.at(plane, x, y);
    for (uint32_t corner = 1; corner < 4; ++corner) {
      const FourChannels other = input.at(plane, x + corner % 2, y + corner / 2);
      for (uint32_t channel = 0; channel < 4; ++channel)
        largest.values[channel] = max(largest.values[channel], other.values[channel]);
    }
    output.quads[item] = largest;
  }
};

}  // namespace twinray::kernel
