#include "render/device/film_image.h"

#include <tbb/parallel_for.h>

namespace twinray {

Image image_of(const kernel::FilmShape& shape, bool has_alpha, const ResolveFilm& resolve, const DenoiseFilm& denoise) {
  using kernel::FilmValue;
  const kernel::FilmLayers& layers = shape.layers;
  Image image(shape.width, shape.height * shape.views);
  if (has_alpha || layers.has_background()) image.add_alpha();
  if (denoise) {
    denoise(kernel::FilmPart::foreground, image);
  } else {
    resolve(FilmValue::foreground, as_words(image.pixels()));
    if (!image.alpha().empty()) resolve(FilmValue::coverage, as_words(image.alpha()));
  }
  if (!layers.has_background()) return image;

  Image::Matte matte{.coverage = image.take_alpha()};
  Image transmittance(image.width(), image.height());
  denoise ? denoise(kernel::FilmPart::transmittance, transmittance)
          : resolve(FilmValue::transmittance, as_words(transmittance.pixels()));
  if (layers.has_plate()) {
    matte.background.resize(image.pixels().size());
    resolve(FilmValue::plate, as_words(std::span(matte.background)));
    tbb::parallel_for(size_t{0}, image.pixels().size(), [&](size_t pixel) {
      matte.background[pixel] *= transmittance.pixels()[pixel];
      image.pixels()[pixel] += matte.background[pixel];
    });
  } else if (denoise) {
    std::ranges::transform(transmittance.pixels(), image.add_alpha().begin(), kernel::FilmView::alpha_of);
  } else {
    resolve(FilmValue::alpha, as_words(image.add_alpha()));
  }
  if (layers.background != kernel::BackgroundKind::environment) image.matte = std::move(matte);
  return image;
}

}  // namespace twinray
