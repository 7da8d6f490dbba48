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
          {film.background_counts.data(), shape.pixels()}};
}

Image Film::image(bool with_alpha) const {
  Image image(shape.width, shape.height * shape.views);
  if (with_alpha) image.add_alpha();
  const kernel::FilmView film = view();
  tbb::parallel_for(0U, shape.pixels(), [&](uint32_t pixel) {
    image.pixels()[pixel] = film.mean(pixel);
    if (with_alpha) image.alpha()[pixel] = film.alpha(pixel);
  });
  return image;
}

}  // namespace twinray
