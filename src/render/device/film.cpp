#include "render/device/film.h"

#include <tbb/parallel_for.h>

namespace twinray {

void Film::reset(const kernel::FilmShape& new_shape) {
  shape = new_shape;
  sums.assign(shape.sum_count(), {});
  counts.assign(shape.pixels(), 0);
  background_counts.assign(shape.pixels(), 0);
}

Film& Film::operator+=(const Film& other) {
  tbb::parallel_for(size_t{0}, sums.size(), [&](size_t index) { sums[index] += other.sums[index]; });
  for (size_t pixel = 0; pixel < counts.size(); ++pixel) {
    counts[pixel] += other.counts[pixel];
    background_counts[pixel] += other.background_counts[pixel];
  }
  return *this;
}

kernel::FilmView Film::view() const {
  Film& film = const_cast<Film&>(*this);
  return {{film.sums.data(), shape.sum_count()},
          {film.counts.data(), shape.pixels()},
          {film.background_counts.data(), shape.pixels()},
          {},
          shape.layers};
}

void Film::resolve(kernel::FilmValue value, std::span<uint32_t> output) const {
  const kernel::FilmView film = view();
  const uint32_t channels = channels_in(value, shape.layers);
  tbb::parallel_for(0U, shape.pixels(),
                    [&](uint32_t pixel) { film.resolve(value, pixel, {&output[size_t{pixel} * channels], channels}); });
}

Image Film::image(bool with_alpha, const DenoiseFilm& denoise) const {
  return image_of(shape, with_alpha, std::bind_front(&Film::resolve, this), denoise);
}

}  // namespace twinray
