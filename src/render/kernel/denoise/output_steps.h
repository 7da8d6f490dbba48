#pragma once

#include "render/kernel/denoise/relief.h"
#include "render/kernel/denoise/source.h"

// The last steps for a tile, which filter it at the full resolution and write it to the image.

namespace twinray::kernel {

/// Filters the first level. The output's first plane is the colour with its alpha, and its second a ReliefSample.
struct FilterImage {
  DenoiserSource source;
  LevelFilter filter;

  TWINRAY_HD uint32_t size() const { return filter.size(); }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % filter.noisy.width;
    const uint32_t y = item / filter.noisy.width;
    const Vec4 result = filtered_at(x, y);
    filter.output.at(0, x, y) = {{result.x, result.y, result.z, result.w}};
    ReliefSample::of(filter.noisy, x, y, Rgb(result)).store(filter.output, x, y);
  }

 private:
  TWINRAY_HD Vec4 filtered_at(uint32_t x, uint32_t y) const {
    const uint32_t pixel = source.film_pixel(x, y);
    const FilterLogits logits = FilterLogits::load(filter.logits, x, y);
    const FilteredPixel filtered = filter.filtered(logits, x, y);

    // At the outline of an opaque object the film's alpha is right already, and filtering it would leave a halo.
    const bool is_alpha_noisy = source.guides.blending[pixel] > 0 && source.film.count(pixel) > 0;
    const float alpha = is_alpha_noisy ? clamp(filtered.color.w, 0.0f, 1.0f) : source.film.alpha(pixel);
    if (!(alpha > 0 && filtered.color.w > 0x1p-100f)) return {Rgb(0), alpha};

    // The ratio of the pixel's albedo to the filtered albedo puts back the texture that the filter has blurred.
    const float modulation = 1 / (1 + FilterLogits::weight(-logits.values[FilterLogits::modulation]));
    const Rgb textured = (source.albedo(pixel) + DenoiserSource::least_albedo) / Rgb(filtered.albedo);
    return {Rgb(filtered.color) * interpolate(Rgb(1 / filtered.color.w), textured, modulation) * alpha, alpha};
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

    const FourChannels own = filtered.at(0, x, y);
    const float shading = is_noisy(noisy, x, y) ? ReliefSample::load(filtered, x, y).shading(slopes, x, y) : 1;
    const Rgb denoised = Rgb(own.values[0], own.values[1], own.values[2]) * shading;
    const float kept = kept_fraction(x, y, pixel);
    colors[pixel] = kept == 1 ? source.film.mean(pixel) : interpolate(denoised, source.film.mean(pixel), kept);
    alphas[pixel] = kept == 1 ? source.film.alpha(pixel) : own.values[3];
  }

 private:
  /// A pixel's few samples may all have missed a catcher that fades out, so those around it count too.
  TWINRAY_HD bool is_near_catcher(uint32_t x, uint32_t y) const {
    constexpr uint32_t reach = 2;
    if (source.film.is_foreground() || !source.film.film.layers.has_catcher) return false;
    for (uint32_t row = y - min(y, reach); row < min(y + reach + 1, noisy.height); ++row) {
      for (uint32_t column = x - min(x, reach); column < min(x + reach + 1, noisy.width); ++column) {
        if (source.film.has_caught_light(source.film_pixel(column, row))) return true;
      }
    }
    return false;
  }

  /// How far a pixel is right as it was rendered, so that filtering could only harm it.
  TWINRAY_HD float kept_fraction(uint32_t x, uint32_t y, uint32_t pixel) const {
    // A pixel whose samples agree may only have missed the light, unless those around it agree too or it sees nothing.
    const bool is_background = source.guides.alpha[pixel] == 0 && source.guides.blending[pixel] == 0 &&
                               source.film.count(pixel) > 0 && !is_near_catcher(x, y);
    if (is_background ? !is_noisy(noisy, x, y) : between_blocks(blocks, x, y).y == 0) return 1;

    // Light that comes straight from an emitter belongs where it is.
    const float brightness = mean(source.film.mean(pixel));
    return brightness > 0 && source.guides.blending[pixel] == 0
               ? clamp((source.guides.seen_emission[pixel] / brightness - 0.7f) * 4, 0.0f, 1.0f)
               : 0;
  }
};

}  // namespace twinray::kernel
