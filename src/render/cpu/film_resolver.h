#pragma once

#include <span>

#include "render/device/film.h"

// Resolves a film on the CPU into what needs no scene: per-pixel statistics, noise estimates and the denoised image.

namespace twinray {

/// Fills in the AOVs that come from the film: the sample count, and the variance if the film keeps sums of squares.
void add_statistics(const Film& film, std::span<kernel::AovPixel> aov_pixels);

/// Returns FilmView::noise() of each pixel. The film must keep sums of squares.
std::vector<float> noise_of(const Film& film);

/// Writes the denoised image into `pixels`, and its alpha into `alpha` unless that is empty. The film must keep sums of
/// squares. `most_tile_pixels` limits the memory that is used, and does not change the result.
void denoise(const Film& film, std::span<const kernel::AovPixel> aov_pixels, std::span<Rgb> pixels,
             std::span<float> alpha, uint32_t most_tile_pixels = 1'300'000);

}  // namespace twinray
