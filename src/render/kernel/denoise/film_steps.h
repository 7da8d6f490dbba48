#pragma once

#include "render/kernel/denoise/relief.h"
#include "render/kernel/film/film_view.h"

// The denoiser's first and last steps, which read the film and write the image.

namespace twinray::kernel {

/// A rectangle of pixels.
struct PixelRect {
  uint32_t x = 0, y = 0, width = 0, height = 0;
};

/// A noisy image with its guides, and the tile of it that is being denoised.
struct DenoiserSource {
  /// Keeps the albedo away from 0, where it says nothing about the colour.
  static constexpr float least_albedo = 0.05f;

  FilmView film;
  Span<const AovPixel> aov_pixels;
  uint32_t width, height;
  PixelRect tile;  ///< It is made of whole blocks.

  /// The film's pixel for a pixel of the tile. The image is mirrored beyond its right and bottom edges.
  TWINRAY_HD uint32_t film_pixel(uint32_t x, uint32_t y) const {
    const auto mirrored = [](uint32_t along, uint32_t size) {
      return along < size ? along : 2 * size - 2 - min(along, 2 * size - 2);
    };
    return mirrored(tile.y + y, height) * width + mirrored(tile.x + x, width);
  }
};

/// Whether the samples of a pixel on the pyramid's first level differ by more than rounding.
TWINRAY_HD bool is_noisy(const FeatureMap& noisy, uint32_t x, uint32_t y) {
  const FilteredPixel own = FilteredPixel::load(noisy, x, y);
  return own.albedo.w > 0x1p-12f * mean(Rgb(own.color));
}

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
    const Vec3 normal = source.aov_pixels[pixel].denoising_normal;
    noisy.at(guide_plane, item % noisy.width,
             item / noisy.width) = {{normal.x, normal.y, normal.z, safe_sqrt(mean(albedo))}};
  }
};

/// Finds four values for each block: its brightness, as the square of the mean square root, which a firefly hardly
/// moves; the number of its noisy pixels; and the values of its two brightest pixels.
struct MeasureBlocks {
  FeatureMap noisy, blocks;

  TWINRAY_HD uint32_t size() const { return blocks.width * blocks.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    constexpr uint32_t block = denoising_block;
    float total = 0;
    float noisy_pixels = 0;
    float brightest = 0;
    float second = 0;
    for (uint32_t index = 0; index < block * block; ++index) {
      const uint32_t x = item % blocks.width * block + index % block;
      const uint32_t y = item / blocks.width * block + index / block;
      const float value = mean(Rgb(FilteredPixel::load(noisy, x, y).color));
      total += safe_sqrt(value);
      second = max(second, min(value, brightest));
      brightest = max(brightest, value);
      noisy_pixels += is_noisy(noisy, x, y) ? 1.0f : 0.0f;
    }
    blocks.quads[item] = {{square(total / (block * block)), noisy_pixels, brightest, second}};
  }
};

/// Dims the fireflies that are so rare that filtering could only spread each into a blob. Such a pixel owes its value
/// to one sample, is far brighter than its block, and is one of the two brightest of the 3x3 blocks around. It is
/// brought down to the third, so light that many fireflies carry is kept.
struct LimitFireflies {
  FeatureMap noisy, blocks;

  TWINRAY_HD uint32_t size() const { return noisy.width * noisy.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % noisy.width;
    const uint32_t y = item / noisy.width;
    FilteredPixel own = FilteredPixel::load(noisy, x, y);
    const float value = mean(Rgb(own.color));
    const float least_limit = 16 * blocks.at(0, x / denoising_block, y / denoising_block).values[0];
    if (!(value > least_limit && own.albedo.w > 0.85f * value)) return;

    Vec3 brightest(0);
    for (uint32_t index = 0; index < 18; ++index) {
      const uint32_t block_x = x / denoising_block + index % 3 - 1;
      const uint32_t block_y = y / denoising_block + index / 3 % 3 - 1;
      if (block_x >= blocks.width || block_y >= blocks.height) continue;
      const float other = blocks.at(0, block_x, block_y).values[2 + index / 9];
      brightest = max(brightest, Vec3(other, min(other, brightest.x), min(other, brightest.y)));
    }
    const float scale = min(max(brightest.z, least_limit) / value, 1.0f);
    own.color = {Rgb(own.color) * scale, own.color.a};
    own.albedo.w *= scale;
    own.store(noisy, x, y);
  }
};

/// Makes the network's twelve input channels. Light is measured against the brightness nearby, so the exposure does not
/// matter. tools/denoiser/network.py must do the same.
struct MakeInputs {
  DenoiserSource source;
  FeatureMap noisy, blocks, output;

  TWINRAY_HD uint32_t size() const { return output.width * output.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % output.width;
    const uint32_t y = item / output.width;
    const float scale = 1 / (between_blocks(blocks, x, y).x + 1e-15f);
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
};

/// Filters the first level. The output's first plane is the colour with its alpha, and its second a ReliefSample.
struct FilterImage {
  DenoiserSource source;
  LevelFilter filter;

  TWINRAY_HD uint32_t size() const { return filter.size(); }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % filter.noisy.width;
    const uint32_t y = item / filter.noisy.width;
    const Vec4 result = filtered_at(x, y);
    filter.output.at(0, x, y) = {{result.r, result.g, result.b, result.a}};
    ReliefSample::of(filter.noisy, x, y, Rgb(result)).store(filter.output, x, y);
  }

 private:
  TWINRAY_HD Vec4 filtered_at(uint32_t x, uint32_t y) const {
    const uint32_t pixel = source.film_pixel(x, y);
    const FilterLogits logits = FilterLogits::load(filter.logits, x, y);
    const FilteredPixel filtered = filter.filtered(logits, x, y);

    // At the outline of an opaque object the film's alpha is right already, and filtering it would leave a halo.
    const AovPixel& aovs = source.aov_pixels[pixel];
    const bool is_alpha_noisy = aovs.blending > 0 && source.film.counts[pixel] > 0;
    const float alpha = is_alpha_noisy ? clamp(filtered.color.a, 0.0f, 1.0f) : source.film.alpha(pixel);
    if (!(alpha > 0 && filtered.color.a > 0x1p-100f)) return {Rgb(0), alpha};

    // The ratio of the pixel's albedo to the filtered albedo puts back the texture that the filter has blurred.
    const float modulation = 1 / (1 + FilterLogits::weight(-logits.values[FilterLogits::modulation]));
    const Rgb textured = (aovs.denoising_albedo + DenoiserSource::least_albedo) / Rgb(filtered.albedo);
    return {Rgb(filtered.color) * interpolate(Rgb(1 / filtered.color.a), textured, modulation) * alpha, alpha};
  }
};

/// Writes the part of the tile that is far enough from its edges.
struct WriteImage {
  DenoiserSource source;
  FeatureMap noisy, blocks, filtered, slopes;
  PixelRect inner;  ///< In the image.
  Span<Rgb> colors;
  Span<float> alphas;

  TWINRAY_HD uint32_t size() const { return inner.width * inner.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = inner.x - source.tile.x + item % inner.width;
    const uint32_t y = inner.y - source.tile.y + item / inner.width;
    const uint32_t pixel = source.film_pixel(x, y);

    // A pixel whose samples agree may only have missed the light. It is trusted if no pixel nearby is noisy either, or
    // if it sees nothing but the background.
    const AovPixel& aovs = source.aov_pixels[pixel];
    const bool is_background = aovs.alpha == 0 && aovs.blending == 0 && source.film.counts[pixel] > 0;
    if (between_blocks(blocks, x, y).y == 0 || (is_background && !is_noisy(noisy, x, y))) {
      colors[pixel] = source.film.mean(pixel);
      alphas[pixel] = source.film.alpha(pixel);
      return;
    }

    const FourChannels own = filtered.at(0, x, y);
    const float shading = is_noisy(noisy, x, y) ? ReliefSample::load(filtered, x, y).shading(slopes, x, y) : 1;
    const Rgb denoised = Rgb(own.values[0], own.values[1], own.values[2]) * shading;

    // Where nearly all light comes straight from an emitter, filtering could only move some of it off its source.
    const Rgb rendered = source.film.mean(pixel);
    const bool sees_emitter = aovs.seen_emission > 0 && mean(rendered) > 0 && aovs.blending == 0;
    const float trust = sees_emitter ? clamp((aovs.seen_emission / mean(rendered) - 0.7f) * 4, 0.0f, 1.0f) : 0;
    colors[pixel] = denoised * (1 - trust) + rendered * trust;
    alphas[pixel] = own.values[3];
  }
};

}  // namespace twinray::kernel
