#pragma once

#include "base/math/span.h"
#include "base/math/vector.h"
#include "render/kernel/data/film_shape.h"
#include "render/kernel/film/fixed_sum.h"

namespace twinray::kernel {

/// Counts faulty samples of one kind, and remembers the first of them. "First" means by sample index and then by pixel,
/// so it does not depend on the order of tracing.
struct SampleLog {
  Atomic64 count = 0;
  Atomic64 first = ~Atomic64{0};

  TWINRAY_HD void add_atomically(uint32_t pixel, uint32_t sample) {
    atomic_add(count, 1);
    atomic_min(first, Atomic64{sample} << 32 | pixel);
  }

  uint32_t first_pixel() const { return static_cast<uint32_t>(first); }
  uint32_t first_sample() const { return static_cast<uint32_t>(first >> 32); }

  SampleLog& operator+=(const SampleLog& other) { return *this = {count + other.count, min(first, other.first)}; }
  bool operator==(const SampleLog&) const = default;
};

/// The statistics that tracing gathers besides the image.
struct TraceStats {
  Atomic64 rays = 0;
  SampleLog not_a_number;  ///< Samples with a NaN, which count as black.
  SampleLog saturated;     ///< Samples that were clamped to FixedSum::largest_term.

  TraceStats& operator+=(const TraceStats& other) {
    rays += other.rays;
    not_a_number += other.not_a_number;
    saturated += other.saturated;
    return *this;
  }

  bool operator==(const TraceStats&) const = default;
};

/// One path's contribution to the film.
struct alignas(16) SampleResult {
  Rgb radiance{0};
  uint32_t is_background = 0;  ///< 1 if the camera saw a transparent background.

  /// Returns the result scaled down, if necessary, so that no channel is above `most`.
  TWINRAY_HD SampleResult clamped_to(float most) const {
    const float largest = max_component(radiance);
    return {largest > most ? radiance * (most / largest) : radiance, is_background};
  }
};

/// What a film's sums resolve into.
enum class FilmValue : uint8_t { mean, variance, alpha, count };

TWINRAY_HD constexpr uint32_t channels_in(FilmValue value) { return value <= FilmValue::variance ? 3 : 1; }

/// The kernels' view of a film, in host or device memory. It accumulates samples exactly, and resolves them into means,
/// variances and alpha.
struct FilmView {
  static constexpr uint32_t channels = 3;

  Span<FixedSum> sums;                 ///< A plane for each channel, and optionally three more for the sums of squares.
  Span<uint32_t> counts;               ///< The number of samples in each pixel.
  Span<uint32_t> background_counts;    ///< How many of those saw a transparent background.
  Span<const uint32_t> active_pixels;  ///< The pixels that adaptive sampling still traces; if empty, all of them.

  /// Converts a tile's pixel index to a pixel of the film.
  TWINRAY_HD uint32_t active_pixel(uint32_t index) const {
    return active_pixels.empty() ? index : active_pixels[index];
  }
  TWINRAY_HD bool keeps_squares() const { return sums.size() > channels * counts.size(); }

  /// Adds result_of(sample) for the samples from `begin` to before `end`. Any number of threads may do so at once.
  template <typename Result>
  TWINRAY_HD void add_samples(uint32_t pixel, uint32_t begin, uint32_t end, TraceStats& stats, Result result_of) const {
    FixedSum run[channels];
    FixedSum squares[channels];
    uint32_t background_count = 0;
    for (uint32_t sample = begin; sample < end; ++sample) {
      auto [radiance, is_background] = result_of(sample);
      background_count += is_background;
      if (has_nan(radiance)) {
        stats.not_a_number.add_atomically(pixel, sample);
        continue;
      }
      if (max_component(abs(radiance)) > FixedSum::largest_term) {
        stats.saturated.add_atomically(pixel, sample);
        radiance = max(min(radiance, Rgb(FixedSum::largest_term)), Rgb(-FixedSum::largest_term));
      }
      for (int channel = 0; channel < 3; ++channel) {
        run[channel] += FixedSum::of(radiance[channel]);
        if (keeps_squares()) squares[channel] += FixedSum::of(min(square(radiance[channel]), FixedSum::largest_term));
      }
    }
    for (uint32_t channel = 0; channel < channels; ++channel) {
      sum(channel, pixel).add_atomically(run[channel]);
      if (keeps_squares()) sum(channels + channel, pixel).add_atomically(squares[channel]);
    }
    atomic_add(counts[pixel], end - begin);
    if (background_count > 0) atomic_add(background_counts[pixel], background_count);
  }

  /// The mean of a pixel's samples, or black if it has none.
  TWINRAY_HD Rgb mean(uint32_t pixel) const {
    const double count = max(counts[pixel], 1U);
    return {sum(0, pixel).value() / count, sum(1, pixel).value() / count, sum(2, pixel).value() / count};
  }

  /// Estimates the variance of a pixel's mean as if its samples were independent. They are stratified, so the estimate
  /// errs high. The film must keep sums of squares.
  TWINRAY_HD Rgb variance(uint32_t pixel) const {
    const double count = max(counts[pixel], 1U);
    const auto of = [&](uint32_t channel) {
      const double mean_square = sum(channels + channel, pixel).value() / count;
      return count > 1 ? max(mean_square - square(sum(channel, pixel).value() / count), 0.0) / (count - 1)
                       : mean_square;
    };
    return {of(0), of(1), of(2)};
  }

  /// The relative variance of one sample, which drives adaptive sampling. As in the relative MSE, the divisor is the
  /// squared mean plus 0.01.
  TWINRAY_HD float noise(uint32_t pixel) const {
    const Rgb value = mean(pixel);
    return twinray::mean(variance(pixel) / (value * value + 0.01f)) * static_cast<float>(counts[pixel]);
  }

  /// Writes the bits of one of a pixel's values. The variance is 0 unless the film keeps sums of squares.
  TWINRAY_HD void resolve(FilmValue value, uint32_t pixel, Span<uint32_t> words) const {
    if (value == FilmValue::count) {
      words[0] = counts[pixel];
    } else if (value == FilmValue::alpha) {
      words[0] = bit_cast<uint32_t>(alpha(pixel));
    } else {
      const Rgb color = value == FilmValue::mean ? mean(pixel) : (keeps_squares() ? variance(pixel) : Rgb(0));
      for (int channel = 0; channel < 3; ++channel) words[channel] = bit_cast<uint32_t>(color[channel]);
    }
  }

  /// The fraction of the samples that saw no background.
  TWINRAY_HD float alpha(uint32_t pixel) const {
    return static_cast<float>(static_cast<double>(counts[pixel] - background_counts[pixel]) / max(counts[pixel], 1U));
  }

  TWINRAY_HD FixedSum& sum(uint32_t channel, uint32_t pixel) const { return sums[channel * counts.size() + pixel]; }
};

}  // namespace twinray::kernel
