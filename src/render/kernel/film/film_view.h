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
enum class FilmValue : uint8_t {
  alpha,
  count,
  coverage,  ///< The fraction of the samples whose camera ray hit something that is part of the foreground.
  occlusion,
  light_groups,  ///< A colour for each group, and then that of the background.
  color,         ///< The foreground plus the plate times the transmittance.
  variance,
  foreground,
  transmittance,    ///< How much of the background comes through, under the caught shadows and reflections.
  plate,            ///< The background's own colour.
  first_component,  ///< The values from this one on follow LightComponent.
};

TWINRAY_HD constexpr FilmValue film_value_of(LightComponent component) {
  return static_cast<FilmValue>(static_cast<uint32_t>(FilmValue::first_component) + static_cast<uint32_t>(component));
}

TWINRAY_HD constexpr uint32_t channels_in(FilmValue value, const FilmLayers& layers) {
  if (value == FilmValue::light_groups) return 3 * (layers.group_count + 1);
  return value < FilmValue::light_groups ? 1 : 3;
}

/// The kernels' view of a film, in host or device memory. It accumulates samples exactly, and resolves them into means,
/// variances and alpha.
struct FilmView {
  static constexpr uint32_t channels = 3;

  Span<FixedSum>
      sums;  ///< A plane for each channel, optionally three more for the sums of squares, and three for each layer.
  Span<uint32_t> counts;               ///< The number of samples in each pixel.
  Span<uint32_t> background_counts;    ///< How many of those saw a background that is kept apart.
  Span<const uint32_t> active_pixels;  ///< The pixels that adaptive sampling still traces; if empty, all of them.
  FilmLayers layers{};

  /// Converts a tile's pixel index to a pixel of the film.
  TWINRAY_HD uint32_t active_pixel(uint32_t index) const {
    return active_pixels.empty() ? index : active_pixels[index];
  }
  TWINRAY_HD bool keeps_squares() const { return sums.size() > channels * (1 + layers.count()) * counts.size(); }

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

  /// Adds value_of(sample) to one layer, as add_samples() does. The values must be within FixedSum::largest_term.
  template <typename Value>
  TWINRAY_HD void add_to_layer(uint32_t layer, uint32_t pixel, uint32_t begin, uint32_t end, Value value_of) const {
    FixedSum run[channels];
    for (uint32_t sample = begin; sample < end; ++sample) {
      const Rgb value = value_of(sample);
      if (is_zero(value)) continue;
      for (int channel = 0; channel < 3; ++channel) run[channel] += FixedSum::of(value[channel]);
    }
    for (uint32_t channel = 0; channel < channels; ++channel) {
      if (run[channel] != FixedSum()) sum(first_plane_of(layer) + channel, pixel).add_atomically(run[channel]);
    }
  }

  /// The mean of a pixel's samples, without a background that is kept apart, or black if it has none.
  TWINRAY_HD Rgb mean(uint32_t pixel) const { return mean_of_planes(0, pixel); }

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

  // The FilmValues of these names.

  TWINRAY_HD float coverage(uint32_t pixel) const {
    return static_cast<float>(static_cast<double>(counts[pixel] - background_counts[pixel]) / max(counts[pixel], 1U));
  }

  TWINRAY_HD Rgb transmittance(uint32_t pixel) const {
    if (!layers.has_background()) return Rgb(1 - coverage(pixel));
    Rgb value = layer(FilmLayers::reached, pixel);
    if (layers.has_catcher) {
      const Rgb difference = layer(layers.catcher_light(), pixel) - layer(layers.reference_light(), pixel);
      value = max(value + difference * catcher_gain(pixel), Rgb(0));
    }
    return value;
  }

  TWINRAY_HD Rgb plate(uint32_t pixel) const {
    return layers.has_plate() ? ratio_of(layer(FilmLayers::plate, pixel), layer(FilmLayers::reached, pixel)) : Rgb(0);
  }

  TWINRAY_HD Rgb color(uint32_t pixel) const {
    return layers.has_plate() ? mean(pixel) + background(pixel) : mean(pixel);
  }

  TWINRAY_HD float alpha(uint32_t pixel) const {
    return layers.has_background() && counts[pixel] > 0 ? alpha_of(transmittance(pixel)) : coverage(pixel);
  }

  TWINRAY_HD static float alpha_of(Rgb transmittance) { return max(1 - twinray::sum(transmittance) / 3, 0.0f); }

  /// Estimates the variance of transmittance(). The film must have a background.
  TWINRAY_HD Rgb transmittance_variance(uint32_t pixel) const {
    const Rgb reached = min(layer(FilmLayers::reached, pixel), Rgb(1));
    Rgb of_one = reached * (1.0f - reached);
    if (layers.has_catcher) {
      const Rgb difference = layer(layers.catcher_light(), pixel) - layer(layers.reference_light(), pixel);
      const Rgb gain = min(catcher_gain(pixel), Rgb(1e9f));
      // As in variance(), a single sample is taken to be as uncertain as it is large.
      const Rgb squared_mean = counts[pixel] > 1 ? difference * difference : Rgb(0);
      of_one += max(layer(layers.squared_difference(), pixel) - squared_mean, Rgb(0)) * gain * gain;
    }
    return of_one / static_cast<float>(max(counts[pixel], 2U) - 1);
  }

  /// Estimates the variance of color(). The film must keep sums of squares.
  TWINRAY_HD Rgb color_variance(uint32_t pixel) const {
    if (!layers.has_plate()) return variance(pixel);
    const Rgb behind = plate(pixel);
    return variance(pixel) + transmittance_variance(pixel) * behind * behind;
  }

  /// The relative variance of one sample, which drives adaptive sampling. As in the relative MSE, the divisor is the
  /// squared mean plus 0.01. A transparent background counts as white here, so that its shadows converge too.
  TWINRAY_HD float noise(uint32_t pixel) const {
    const bool is_transparent = layers.background == BackgroundKind::transparent;
    const Rgb value = is_transparent ? mean(pixel) + transmittance(pixel) : color(pixel);
    const Rgb spread = is_transparent ? variance(pixel) + transmittance_variance(pixel) : color_variance(pixel);
    return twinray::mean(spread / (value * value + 0.01f)) * static_cast<float>(counts[pixel]);
  }

  /// Writes the bits of one of a pixel's values. One whose sums the film does not keep is 0.
  TWINRAY_HD void resolve(FilmValue value, uint32_t pixel, Span<uint32_t> words) const {
    if (value == FilmValue::count) {
      words[0] = counts[pixel];
    } else if (value < FilmValue::light_groups) {
      words[0] = bit_cast<uint32_t>(number(value, pixel));
    } else {
      for (uint32_t index = 0; 3 * index < channels_in(value, layers); ++index) {
        const Rgb rgb = color(value, index, pixel);
        for (int channel = 0; channel < 3; ++channel) words[3 * index + channel] = bit_cast<uint32_t>(rgb[channel]);
      }
    }
  }

  TWINRAY_HD FixedSum& sum(uint32_t plane, uint32_t pixel) const { return sums[plane * counts.size() + pixel]; }

 private:
  TWINRAY_HD static Rgb ratio_of(Rgb above, Rgb below) {
    const auto of = [&](int channel) { return below[channel] > 0 ? above[channel] / below[channel] : 0.0f; };
    return {of(0), of(1), of(2)};
  }

  TWINRAY_HD uint32_t first_plane_of(uint32_t index) const { return channels * (index + (keeps_squares() ? 2 : 1)); }

  TWINRAY_HD Rgb mean_of_planes(uint32_t first, uint32_t pixel) const {
    const double count = max(counts[pixel], 1U);
    return {sum(first, pixel).value() / count, sum(first + 1, pixel).value() / count,
            sum(first + 2, pixel).value() / count};
  }

  TWINRAY_HD Rgb layer(uint32_t index, uint32_t pixel) const { return mean_of_planes(first_plane_of(index), pixel); }
  TWINRAY_HD Rgb background(uint32_t pixel) const { return plate(pixel) * transmittance(pixel); }

  /// By how much the transmittance changes with the light on the catchers.
  TWINRAY_HD Rgb catcher_gain(uint32_t pixel) const {
    const Rgb caught = layer(layers.caught(), pixel);
    Rgb reference = layer(layers.reference_light(), pixel);

    // Where the lights barely reach a catcher, the ratio would make a glare of any light that is added there.
    const Rgb least = caught * (layers.has_plate() ? plate(pixel) / 2.0f : Rgb(1.0f / 16));
    const Rgb light = layer(layers.catcher_light(), pixel);
    for (int channel = 0; channel < 3; ++channel) {
      if (light[channel] > reference[channel]) reference[channel] = max(reference[channel], least[channel]);
    }
    return ratio_of(caught, reference);
  }

  TWINRAY_HD float number(FilmValue value, uint32_t pixel) const {
    if (value == FilmValue::occlusion) return layers.passes.occlusion ? layer(layers.occlusion(), pixel).x : 0;
    return value == FilmValue::alpha ? alpha(pixel) : coverage(pixel);
  }

  TWINRAY_HD Rgb color(FilmValue value, uint32_t group, uint32_t pixel) const {
    if (value == FilmValue::color) return color(pixel);
    if (value == FilmValue::variance) return keeps_squares() ? color_variance(pixel) : Rgb(0);
    if (value == FilmValue::foreground) return mean(pixel);
    if (value == FilmValue::transmittance) return transmittance(pixel);
    if (value == FilmValue::plate) return plate(pixel);
    if (value == FilmValue::light_groups)
      return group < layers.group_count ? layer(layers.first_group() + group, pixel) : background(pixel);
    if (!layers.passes.components) return Rgb(0);
    const uint32_t component = static_cast<uint32_t>(value) - static_cast<uint32_t>(FilmValue::first_component);
    const Rgb light = layer(layers.first_component() + component, pixel);
    return value == film_value_of(LightComponent::environment) ? light + background(pixel) : light;
  }
};

}  // namespace twinray::kernel
