#pragma once

#include <span>

#include "render/device/film.h"

// What the host can make of a film that keeps squares, with no scene.

namespace twinray {

/// Fills in what the facts take from the film. This alone also serves a film with no squares.
void add_statistics(const Film& film, std::span<kernel::AovPixel> aov_pixels);

std::vector<float> noise_of(const Film& film);

/// Into `pixels`.
void denoise(const Film& film, std::span<const kernel::AovPixel> aov_pixels, std::span<Rgb> pixels);

}  // namespace twinray
