#pragma once

#include <span>

#include "render/device/film.h"
#include "render/kernel/film/aov_pixel.h"

// Resolves a film on the CPU into what needs no scene: noise estimates and the denoised image.

namespace twinray {

/// Returns FilmView::noise() of each pixel. The film must keep sums of squares.
std::vector<float> noise_of(const Film& film);

/// Writes a part of the film, denoised, into `pixels`, and its alpha into `alpha` unless that is empty. The film must
/// keep sums of squares. `most_tile_pixels` limits the memory that is used, and does not change the result.
void denoise(const Film& film, kernel::FilmPart part, const kernel::DenoiserGuides& guides, std::span<Rgb> pixels,
             std::span<float> alpha, uint32_t most_tile_pixels = 1'300'000);

}  // namespace twinray
