#include "render/developing.h"

#include <tbb/parallel_for.h>

#include "render/kernel/denoiser.h"

namespace twinray {

void add_statistics(const Film& film, std::span<kernel::PixelFacts> facts) {
  const kernel::FilmView view = film.view();
  tbb::parallel_for(0U, film.shape.pixels(), [&](uint32_t pixel) { view.add_statistics(pixel, facts[pixel]); });
}

std::vector<float> noise_of(const Film& film) {
  const kernel::FilmView view = film.view();
  std::vector<float> noise(film.shape.pixels());
  tbb::parallel_for(0U, film.shape.pixels(), [&](uint32_t pixel) { noise[pixel] = view.noise(pixel); });
  return noise;
}

void denoise(const Film& film, std::span<const kernel::PixelFacts> facts, std::span<Rgb> pixels) {
  const uint32_t count = film.shape.pixels();
  std::vector<kernel::Denoiser::Light> lights(size_t{2} * count);
  kernel::Denoiser(
      film.shape, film.view(),
      {{facts.data(), count}, {lights.data(), count}, {lights.data() + count, count}, {pixels.data(), count}})
      .run_steps([&](const kernel::Denoiser& step) { tbb::parallel_for(0U, count, step); });
}

}  // namespace twinray
