#pragma once

#include "render/kernel/film/film_view.h"

// An edge-avoiding a-trous wavelet filter (Dammertz et al., 2010), steered by the variance as in Schied et al.,
// "Spatiotemporal Variance-Guided Filtering" (2017). It works on the light with the albedo divided out, so that
// textures stay sharp.

namespace twinray::kernel {

class Denoiser {
 public:
  struct alignas(16) Light {
    Rgb value;
    float variance;  ///< Of its luminance. Negative if the pixel has no samples.
  };

  /// Room for each pixel of the film.
  struct Buffers {
    Span<const AovPixel> aov_pixels;
    Span<Light> from, to;
    Span<Rgb> result;
  };

  static constexpr uint32_t levels = 5;
  static constexpr uint32_t steps = levels + 3;

  Denoiser(const FilmShape& shape, FilmView film, const Buffers& buffers)
      : width_(static_cast<int>(shape.width)),
        height_(static_cast<int>(shape.height)),
        film_(film),
        buffers_(buffers) {}

  /// Calls run(denoiser) for each step in turn, which must call denoiser(pixel) for every pixel.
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
      buffers_.to[pixel] = light_of(pixel);
    } else if (buffers_.from[pixel].variance < 0) {
      buffers_.to[pixel] = buffers_.from[pixel];
    } else {
      buffers_.to[pixel] = step_ == 1 ? with_pooled_variance(pixel) : filtered(pixel, 1 << (step_ - 2));
    }
  }

 private:
  // How strongly each kind of difference keeps two pixels apart. They were tuned on two interiors at 16 and 256 spp.
  static constexpr float per_light = 0.06f;
  static constexpr float per_normal = 24;
  static constexpr float per_albedo = 12;
  static constexpr float per_height_at_unit_depth = 400;

  /// Above a half, a firefly's neighbours take less from it than it gives up: the error falls, and so does the mean.
  static constexpr float own_share_of_variance = 0.6f;

  static constexpr float least_albedo = 0.05f;

  TWINRAY_HD Rgb divisor(uint32_t pixel) const {
    const AovPixel& aov_pixels = buffers_.aov_pixels[pixel];
    return aov_pixels.albedo + (least_albedo + (1 - aov_pixels.alpha));
  }

  TWINRAY_HD Light light_of(uint32_t pixel) const {
    if (film_.counts[pixel] == 0) return {Rgb(0), -1};
    const Rgb variance = film_.variance(pixel);
    const Rgb deviation(sqrt(variance.r), sqrt(variance.g), sqrt(variance.b));
    return {film_.mean(pixel) / divisor(pixel), square(luminance(deviation / divisor(pixel)))};
  }

  /// Calls visit(other pixel, its light, weight) for those around that have samples. The weights are binomial.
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
        const Light light = buffers_.from[y * width_ + x];
        if (light.variance >= 0) visit(y * width_ + x, light, static_cast<float>(binomial(row) * binomial(column)));
      }
    }
  }

  /// A few samples say little about a variance, so the neighbours have a say.
  TWINRAY_HD Light with_pooled_variance(uint32_t pixel) const {
    Vec2 total(0);
    for_each_tap<1>(pixel, 1,
                    [&](uint32_t /*other*/, Light light, float weight) { total += Vec2(light.variance, 1) * weight; });
    return {buffers_.from[pixel].value, total.x / total.y};
  }

  TWINRAY_HD Light filtered(uint32_t pixel, int spacing) const {
    const Light own = buffers_.from[pixel];
    const AovPixel here = buffers_.aov_pixels[pixel];
    const float per_height = per_height_at_unit_depth / max(here.depth, 0x1p-40f);
    Light total{Rgb(0), 0};
    float total_weight = 0;
    for_each_tap<2>(pixel, spacing, [&](uint32_t other, Light light, float weight) {
      const AovPixel& there = buffers_.aov_pixels[other];
      // The background has no surface to tell it from a pixel that a bright wire barely touches.
      if ((here.alpha == 0) != (there.alpha == 0)) return;
      const float noise = interpolate(light.variance, own.variance, own_share_of_variance) + 0x1p-60f;
      const float difference = per_light * square(luminance(light.value - own.value)) / noise +
                               per_normal * length_squared(there.mean_normal - here.mean_normal) +
                               per_albedo * length_squared(there.albedo - here.albedo) +
                               per_height * abs(dot(there.position - here.position, here.mean_normal));
      weight *= square(square(square(max(1 - difference / 8, 0.0f))));  // About exp(-difference).
      total = {multiply_add(light.value, weight, total.value), fma(light.variance, square(weight), total.variance)};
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
