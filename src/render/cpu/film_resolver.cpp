#include "render/cpu/film_resolver.h"

#include <tbb/parallel_for.h>

#include "render/kernel/film/denoiser.h"

namespace twinray {

void add_statistics(const Film& film, std::span<kernel::AovPixel> aov_pixels) {
  const kernel::FilmView view = film.view();
  tbb::parallel_for(0U, film.shape.pixels(), [&](uint32_t pixel) { view.add_statistics(pixel, aov_pixels[pixel]); });
}

std::vector<float> noise_of(const Film& film) {
  const kernel::FilmView view = film.view();
  std::vector<float> noise(film.shape.pixels());
  tbb::parallel_for(0U, film.shape.pixels(), [&](uint32_t pixel) { noise[pixel] = view.noise(pixel); });
  return noise;
}

void denoise(const Film& film, std::span<const kernel::AovPixel> aov_pixels, std::span<Rgb> pixels) {
  const uint32_t count = film.shape.pixels();
  std::vector<kernel::Denoiser::Illumination> scratch(size_t{2} * count);
  kernel::Denoiser(
      film.shape, film.view(),
      {{aov_pixels.data(), count}, {scratch.data(), count}, {scratch.data() + count, count}, {pixels.data(), count}})
      .run_steps([&](const kernel::Denoiser& step) { tbb::parallel_for(0U, count, step); });
}

}  // namespace twinray
