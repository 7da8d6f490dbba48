#include "app/session/renderer/denoiser.h"

#include "base/error.h"
#include "render/cpu/film_resolver.h"

#ifdef TWINRAY_HAS_OIDN
#include <OpenImageDenoise/oidn.hpp>
#endif

namespace twinray {
namespace {

#ifdef TWINRAY_HAS_OIDN
void require_oidn() {}

Image denoised_by_oidn(Image image, std::span<const kernel::AovPixel> aov_pixels) {
  oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
  device.commit();
  oidn::FilterRef filter = device.newFilter("RT");
  const auto set = [&](const char* name, const Vec3* first, size_t stride) {
    filter.setImage(name, const_cast<Vec3*>(first), oidn::Format::Float3, image.width(), image.height(), 0, stride);
  };
  set("color", image.pixels().data(), sizeof(Rgb));
  set("albedo", &aov_pixels.front().albedo, sizeof aov_pixels.front());
  set("normal", &aov_pixels.front().mean_normal, sizeof aov_pixels.front());
  set("output", image.pixels().data(), sizeof(Rgb));
  filter.set("hdr", true);
  filter.commit();
  filter.execute();
  if (const char* message = nullptr; device.getError(message) != oidn::Error::None)
    throw DeviceError(std::string("Open Image Denoise failed: ") + message);
  return image;
}
#else
void require_oidn() { throw InputError("this build has no Open Image Denoise; install version 2 and build again"); }

Image denoised_by_oidn(Image image, std::span<const kernel::AovPixel> /*aov_pixels*/) {
  require_oidn();
  return image;
}
#endif

}  // namespace

void require_denoiser(std::optional<Denoiser> denoiser) {
  if (denoiser == Denoiser::oidn) require_oidn();
}

Image resolve_image(const Renderer& renderer, std::optional<Denoiser> denoiser) {
  if (denoiser == Denoiser::oidn) return denoised_by_oidn(renderer.image(), renderer.aov_pixels());
  return denoiser ? renderer.denoised() : renderer.image();
}

Image resolve_image(const Film& film, bool has_alpha, std::span<const kernel::AovPixel> aov_pixels,
                    std::optional<Denoiser> denoiser) {
  Image image = film.image(has_alpha);
  if (denoiser == Denoiser::oidn) return denoised_by_oidn(std::move(image), aov_pixels);
  if (denoiser) denoise(film, aov_pixels, image.pixels());
  return image;
}

}  // namespace twinray
