#pragma once

#include "render/kernel/denoise/pyramid_filter.h"
#include "render/kernel/film/film_view.h"

// The denoiser's first and last steps, which read the film and write the image.

namespace twinray::kernel {

/// A rectangle of pixels.
struct PixelRect {
  uint32_t x = 0, y = 0, width = 0, height = 0;
};

/// A noisy image with its guides, and the tile of it that is being denoised.
struct DenoiserSource {
  /// The side of one pixel of the pyramid's last level. A tile is made of such blocks.
  static constexpr uint32_t block = 16;

  /// Keeps the albedo away from 0, where it says nothing about the colour.
  static constexpr float least_albedo = 0.05f;

  FilmView film;
  Span<const AovPixel> aov_pixels;
  uint32_t width, height;
  PixelRect tile;

  /// The film's pixel for a pixel of the tile. The image is mirrored beyond its right and bottom edges.
  TWINRAY_HD uint32_t film_pixel(uint32_t x, uint32_t y) const {
    const auto mirrored = [](uint32_t along, uint32_t size) {
      return along < size ? along : 2 * size - 2 - min(along, 2 * size - 2);
    };
    return mirrored(tile.y + y, height) * width + mirrored(tile.x + x, width);
  }
};

/// Copies the noisy pixels to the first level of the pyramid.
struct ReadFilm {
  DenoiserSource source;
  FeatureMap noisy;

  TWINRAY_HD uint32_t size() const { return noisy.width * noisy.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t pixel = source.film_pixel(item % noisy.width, item / noisy.width);
    const float alpha = source.film.alpha(pixel);
    const Rgb albedo = source.aov_pixels[pixel].denoising_albedo + DenoiserSource::least_albedo;

    // The spare channel holds the standard deviation, for MakeInputs.
    FilteredPixel{{source.film.mean(pixel), alpha}, {albedo * alpha, sqrt(mean(source.film.variance(pixel)))}}.store(
        noisy, item % noisy.width, item / noisy.width);
  }
};

/// Finds the brightness of each block, as the square of the mean square root, which a firefly hardly moves.
struct MeasureBrightness {
  FeatureMap noisy, brightness;

  TWINRAY_HD uint32_t size() const { return brightness.width * brightness.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    constexpr uint32_t block = DenoiserSource::block;
    float total = 0;
    for (uint32_t index = 0; index < block * block; ++index) {
      const FourChannels color =
          noisy.at(0, item % brightness.width * block + index % block, item / brightness.width * block + index / block);
      total += safe_sqrt(mean({color.values[0], color.values[1], color.values[2]}));
    }
    brightness.quads[item] = {{square(total / (block * block))}};
  }
};

/// Makes the network's twelve input channels. Light is measured against the brightness nearby, so the exposure does not
/// matter. tools/denoiser/network.py must do the same.
struct MakeInputs {
  DenoiserSource source;
  FeatureMap noisy, brightness, output;

  TWINRAY_HD uint32_t size() const { return output.width * output.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % output.width;
    const uint32_t y = item / output.width;
    const float scale = 1 / (brightness_at(x, y) + 1e-15f);
    const auto level = [&](float light) { return portable::log(clamp(light * scale, 0.0f, 1e4f) + 0.01f) * 0.5f; };

    const FilteredPixel own = FilteredPixel::load(noisy, x, y);
    const uint32_t pixel = source.film_pixel(x, y);
    const Rgb albedo = sqrt(max(source.aov_pixels[pixel].denoising_albedo, Rgb(0))) * 2.0f - 1.0f;
    const Vec3 normal = source.aov_pixels[pixel].denoising_normal;
    const float fewness = 1 / sqrt(sqrt(static_cast<float>(max(source.film.counts[pixel], 1U))));
    output.at(0, x, y) = {{level(own.color.r), level(own.color.g), level(own.color.b), level(own.albedo.w * 4)}};
    output.at(1, x, y) = {{albedo.r, albedo.g, albedo.b, 1 - own.color.a}};
    output.at(2, x, y) = {{normal.x, normal.y, normal.z, fewness * 4 - 2}};
  }

 private:
  /// Interpolates bilinearly between the centres of the blocks.
  TWINRAY_HD float brightness_at(uint32_t x, uint32_t y) const {
    constexpr uint32_t block = DenoiserSource::block;
    const auto at = [&](uint32_t right, uint32_t down) {
      const auto index = [](uint32_t along, uint32_t next, uint32_t size) {
        return clamp((along + block / 2) / block + next, 1U, size) - 1;
      };
      return brightness.at(0, index(x, right, brightness.width), index(y, down, brightness.height)).values[0];
    };
    const auto fraction = [](uint32_t along) {
      return (static_cast<float>((along + block / 2) % block) + 0.5f) / block;
    };
    return interpolate(interpolate(at(0, 0), at(1, 0), fraction(x)), interpolate(at(0, 1), at(1, 1), fraction(x)),
                       fraction(y));
  }
};

/// Filters the first level, and writes the part of the tile that is far enough from its edges.
struct WriteImage {
  DenoiserSource source;
  LevelFilter filter;
  PixelRect inner;  ///< In the image.
  Span<Rgb> colors;
  Span<float> alphas;

  TWINRAY_HD uint32_t size() const { return inner.width * inner.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = inner.x - source.tile.x + item % inner.width;
    const uint32_t y = inner.y - source.tile.y + item / inner.width;
    const uint32_t pixel = source.film_pixel(x, y);
    const FilterLogits logits = FilterLogits::load(filter.logits, x, y);
    const FilteredPixel filtered = filter.filtered(logits, x, y);

    // At the outline of an opaque object the film's alpha is right already, and filtering it would leave a halo.
    const AovPixel& aovs = source.aov_pixels[pixel];
    const bool is_alpha_noisy = aovs.blending > 0 && source.film.counts[pixel] > 0;
    const float alpha = is_alpha_noisy ? clamp(filtered.color.a, 0.0f, 1.0f) : source.film.alpha(pixel);
    alphas[pixel] = alpha;
    if (!(alpha > 0 && filtered.color.a > 0x1p-100f)) {
      colors[pixel] = Rgb(0);
      return;
    }

    // The ratio of the pixel's albedo to the filtered albedo puts back the texture that the filter has blurred.
    const float modulation = 1 / (1 + FilterLogits::weight(-logits.values[FilterLogits::modulation]));
    const Rgb textured = (aovs.denoising_albedo + DenoiserSource::least_albedo) / Rgb(filtered.albedo);
    colors[pixel] = Rgb(filtered.color) * interpolate(Rgb(1 / filtered.color.a), textured, modulation) * alpha;
  }
};

}  // namespace twinray::kernel
