#pragma once
// Making the image of a film, on whichever device that is.

#include <functional>
#include <span>

#include "base/image/image.h"
#include "render/kernel/denoise/noisy_image.h"

namespace twinray {

/// Views an array of floats or colours as the words that a back end writes.
template <typename Value>
std::span<uint32_t> as_words(std::span<Value> values) {
  return {reinterpret_cast<uint32_t*>(values.data()), values.size_bytes() / sizeof(uint32_t)};
}

/// Writes one value of every pixel of a film into host memory.
using ResolveFilm = std::function<void(kernel::FilmValue, std::span<uint32_t>)>;

/// Fills an image with a part of the film, denoised. If the image has an alpha channel, that gets the part's.
using DenoiseFilm = std::function<void(kernel::FilmPart, Image&)>;

/// Resolves a film, and composites it over its background if it has one. `denoise` may be empty.
Image image_of(const kernel::FilmShape& shape, bool has_alpha, const ResolveFilm& resolve,
               const DenoiseFilm& denoise = {});

}  // namespace twinray
