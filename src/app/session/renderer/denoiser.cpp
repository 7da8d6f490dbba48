#include "app/session/renderer/denoiser.h"

#include <tbb/parallel_for.h>

#include "app/session/renderer/oidn.h"
#include "render/cpu/film_resolver.h"

namespace twinray {

namespace {

/// Open Image Denoise leaves ripples in an area that has one value, which would show in a background of one colour.
void restore_uniform_areas(const Image& noisy, Image& denoised) {
  constexpr uint32_t reach = 4;
  tbb::parallel_for(0U, noisy.height(), [&](uint32_t y) {
    for (uint32_t x = 0; x < noisy.width(); ++x) {
      bool is_uniform = true;
      for (uint32_t row = max(y, reach) - reach; is_uniform && row < min(y + reach + 1, noisy.height()); ++row) {
        for (uint32_t column = max(x, reach) - reach; column < min(x + reach + 1, noisy.width()); ++column)
          is_uniform = is_uniform && noisy.at(column, row) == noisy.at(x, y);
      }
      if (is_uniform) denoised.at(x, y) = noisy.at(x, y);
    }
  });
}

DenoiseFilm oidn_for(const ResolveFilm& resolve, const kernel::DenoiserGuides& guides, std::optional<uint32_t> gpu) {
  return [=](kernel::FilmPart part, Image& image) {
    const bool is_foreground = part == kernel::FilmPart::foreground;
    resolve(is_foreground ? kernel::FilmValue::foreground : kernel::FilmValue::transmittance, as_words(image.pixels()));
    if (!image.alpha().empty()) resolve(kernel::FilmValue::coverage, as_words(image.alpha()));
    const Image noisy = std::exchange(image, denoised_by_oidn(image, guides, gpu));
    if (!is_foreground) restore_uniform_areas(noisy, image);
  };
}

}  // namespace

void require_denoiser(std::optional<Denoiser> denoiser) {
  if (denoiser == Denoiser::oidn) require_oidn();
}

Image resolve_image(const Renderer& renderer, std::optional<Denoiser> denoiser) {
  if (denoiser != Denoiser::oidn) return denoiser ? renderer.denoised() : renderer.image();
  const AovImages guides = renderer.guides();
  return renderer.image(
      oidn_for(std::bind_front(&Renderer::resolve, &renderer), guides.guides(), renderer.output_gpu()));
}

Image resolve_image(const Film& film, bool has_alpha, const AovImages& aovs, std::optional<Denoiser> denoiser) {
  if (!denoiser) return film.image(has_alpha);
  if (denoiser == Denoiser::oidn)
    return film.image(has_alpha, oidn_for(std::bind_front(&Film::resolve, &film), aovs.guides(), std::nullopt));
  return film.image(has_alpha, [&](kernel::FilmPart part, Image& image) {
    denoise(film, part, aovs.guides(), image.pixels(), image.alpha());
  });
}

}  // namespace twinray
