#pragma once

#include "render/kernel/film/film_view.h"

// An edge-avoiding a-trous wavelet filter (Dammertz et al., 2010), steered by the variance as in Schied et al.,
// "Spatiotemporal Variance-Guided Filtering" (2017). It filters the illumination, which is the radiance with the albedo
// divided out, so that textures stay sharp.

namespace twinray::kernel {

/// The built-in denoiser, as a series of steps that each run over all pixels in parallel, on the CPU or the GPU.
class Denoiser {
 public:
  struct alignas(16) Illumination {
    Rgb value;
    float variance;  ///< The variance of the luminance, or negative if the pixel has no samples.
  };

  /// Each buffer has an element for every pixel of the film. `from` and `to` are scratch space, swapped after each
  /// step.
  struct Buffers {
    Span<const AovPixel> aov_pixels;
    Span<Illumination> from, to;
    Span<Rgb> result;
  };

  static constexpr uint32_t levels = 5;

  /// The steps divide by the albedo, smooth the variance, filter once for each level, and multiply by the albedo.
  static constexpr uint32_t steps = levels + 3;

  Denoiser(const FilmShape& shape, FilmView film, const Buffers& buffers)
      : width_(static_cast<int>(shape.width)),
        height_(static_cast<int>(shape.height)),
        film_(film),
        buffers_(buffers) {}

  /// Calls run(denoiser) for each step in turn. `run` must call denoiser(pixel) for every pixel.
  template <typename Run>
  void run_steps(Run run) {
    for (step_ = 0; step_ < steps; ++step_) {
      run(*this);
      std::swap(buffers_.from, buffers_.to);
    }
  }

  TWINRAY_HD void operator()(uint32_t pixel) const {
    if (step_ == steps - 1) {
      buffers_.result[pixel] = film_.alpha(pixel) > 0 ? buffers_.from[pixel].value * divisor(pixel) : Rgb(0);
    } else if (step_ == 0) {
      buffers_.to[pixel] = illumination_of(pixel);
    } else if (buffers_.from[pixel].variance < 0) {
      buffers_.to[pixel] = buffers_.from[pixel];
    } else {
      buffers_.to[pixel] = step_ == 1 ? with_smoothed_variance(pixel) : filtered(pixel, 1 << (step_ - 2));
    }
  }

 private:
  // The weights of the edge-stopping function: how strongly each kind of difference keeps two pixels apart. They were
  // tuned on two interiors at 16 and 256 spp.
  static constexpr float luminance_weight = 0.06f;
  static constexpr float normal_weight = 24;
  static constexpr float albedo_weight = 12;
  static constexpr float plane_distance_weight_at_unit_depth = 400;

  /// The centre pixel's weight in the variance of a pair. Above a half, a firefly's neighbours gain less energy than it
  /// loses, which lowers the error but also darkens the image.
  static constexpr float own_share_of_variance = 0.6f;

  static constexpr float min_albedo = 0.05f;

  /// The albedo that is divided out. It is kept away from zero, and the background counts as white.
  TWINRAY_HD Rgb divisor(uint32_t pixel) const {
    const AovPixel& aovs = buffers_.aov_pixels[pixel];
    return aovs.albedo + (min_albedo + (1 - aovs.alpha));
  }

  TWINRAY_HD Illumination illumination_of(uint32_t pixel) const {
    if (film_.counts[pixel] == 0) return {Rgb(0), -1};
    const Rgb variance = film_.variance(pixel);
    const Rgb deviation(sqrt(variance.r), sqrt(variance.g), sqrt(variance.b));
    return {film_.mean(pixel) / divisor(pixel), square(luminance(deviation / divisor(pixel)))};
  }

  /// Calls visit(other pixel, its illumination, binomial weight) for each tap of the kernel whose pixel has samples.
  template <int radius, typename Visit>
  TWINRAY_HD void for_each_tap(uint32_t pixel, int spacing, Visit visit) const {
    const auto binomial = [](int offset) {
      return radius == 1 ? 2 - abs(offset) : (offset == 0 ? 6 : 7 - 3 * abs(offset));
    };
    for (int row = -radius; row <= radius; ++row) {
      const int y = static_cast<int>(pixel) / width_ + row * spacing;
      for (int column = -radius; column <= radius; ++column) {
        const int x = static_cast<int>(pixel) % width_ + column * spacing;
        if (x < 0 || x >= width_ || y < 0 || y >= height_) continue;
        const Illumination tap = buffers_.from[y * width_ + x];
        if (tap.variance >= 0) visit(y * width_ + x, tap, static_cast<float>(binomial(row) * binomial(column)));
      }
    }
  }

  /// Smooths the variance over 3x3 pixels, since a few samples estimate it poorly.
  TWINRAY_HD Illumination with_smoothed_variance(uint32_t pixel) const {
    Vec2 total(0);
    for_each_tap<1>(
        pixel, 1, [&](uint32_t /*other*/, Illumination tap, float weight) { total += Vec2(tap.variance, 1) * weight; });
    return {buffers_.from[pixel].value, total.x / total.y};
  }

  /// Applies one level of the wavelet filter: 5x5 taps, `spacing` pixels apart.
  TWINRAY_HD Illumination filtered(uint32_t pixel, int spacing) const {
    const Illumination own = buffers_.from[pixel];
    const AovPixel here = buffers_.aov_pixels[pixel];
    const float plane_distance_weight = plane_distance_weight_at_unit_depth / max(here.depth, 0x1p-40f);
    Illumination total{Rgb(0), 0};
    float total_weight = 0;
    for_each_tap<2>(pixel, spacing, [&](uint32_t other, Illumination tap, float weight) {
      const AovPixel& there = buffers_.aov_pixels[other];
      // Pure background is never mixed with other pixels. No other AOV tells it from a pixel that a bright wire barely
      // touches.
      if ((here.alpha == 0) != (there.alpha == 0)) return;
      const float noise = interpolate(tap.variance, own.variance, own_share_of_variance) + 0x1p-60f;
      const float difference = luminance_weight * square(luminance(tap.value - own.value)) / noise +
                               normal_weight * length_squared(there.mean_normal - here.mean_normal) +
                               albedo_weight * length_squared(there.albedo - here.albedo) +
                               plane_distance_weight * abs(dot(there.position - here.position, here.mean_normal));
      weight *= square(square(square(max(1 - difference / 8, 0.0f))));  // About exp(-difference).
      total = {multiply_add(tap.value, weight, total.value), fma(tap.variance, square(weight), total.variance)};
      total_weight += weight;
    });
    return {total.value / total_weight, total.variance / square(total_weight)};
  }

  int width_, height_;
  FilmView film_;
  Buffers buffers_;
  uint32_t step_ = 0;
};

}  // namespace twinray::kernel
