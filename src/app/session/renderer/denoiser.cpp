#include "app/session/renderer/denoiser.h"

#include "app/session/renderer/oidn.h"
#include "render/cpu/film_resolver.h"

namespace twinray {

void require_denoiser(std::optional<Denoiser> denoiser) {
  if (denoiser == Denoiser::oidn) require_oidn();
}

Image resolve_image(const Renderer& renderer, std::optional<Denoiser> denoiser) {
  if (denoiser == Denoiser::oidn)
    return denoised_by_oidn(renderer.image(), renderer.guides().guides(), renderer.output_gpu());
  return denoiser ? renderer.denoised() : renderer.image();
}

Image resolve_image(const Film& film, bool has_alpha, const AovImages& aovs, std::optional<Denoiser> denoiser) {
  Image image = film.image(has_alpha);
  if (denoiser == Denoiser::oidn) return denoised_by_oidn(std::move(image), aovs.guides(), std::nullopt);
  if (denoiser) denoise(film, aovs.guides(), image.pixels(), has_alpha ? image.add_alpha() : std::span<float>());
  return image;
}

}  // namespace twinray
