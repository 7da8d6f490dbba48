#pragma once

#include "render/kernel/denoise/noisy_image.h"
#include "render/kernel/denoise/pyramid_filter.h"
#include "render/kernel/film/aov_pixel.h"

// The noisy image, and the denoiser's first step, which reads it from the film.

namespace twinray::kernel {

/// A rectangle of pixels.
struct PixelRect {
  uint32_t x = 0, y = 0, width = 0, height = 0;
};

/// A noisy image with its guides, and the tile of it that is being denoised.
struct DenoiserSource {
  /// Keeps the albedo away from 0, where it says nothing about the colour.
  static constexpr float least_albedo = 0.05f;

  NoisyImage film;
  DenoiserGuides guides;
  uint32_t width, height;
  PixelRect tile;  ///< It is made of whole blocks.

  /// The transmittance has no texture, but has the outlines of the foreground. Where the coverage is noisy, the length
  /// of the guide normal stands in for it.
  TWINRAY_HD Rgb albedo(uint32_t pixel) const {
    if (film.is_foreground()) return guides.albedo[pixel];
    return Rgb(0.8f * (1 - (guides.blending[pixel] > 0 ? min(length(guides.normal[pixel]), 1.0f)
                                                       : film.film.coverage(pixel))));
  }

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
    const Rgb albedo = source.albedo(pixel) + DenoiserSource::least_albedo;

    // The spare channel holds the standard deviation, for MakeInputs.
    FilteredPixel{{source.film.mean(pixel), alpha}, {albedo * alpha, sqrt(mean(source.film.variance(pixel)))}}.store(
        noisy, item % noisy.width, item / noisy.width);
    const Vec3 normal = source.guides.normal[pixel];
    noisy.at(guide_plane, item % noisy.width,
             item / noisy.width) = {{normal.x, normal.y, normal.z, safe_sqrt(mean(albedo))}};
  }
};

}  // namespace twinray::kernel
