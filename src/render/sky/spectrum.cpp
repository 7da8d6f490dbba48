#include "render/sky/spectrum.h"

#include "base/math/colorimetry.h"

namespace twinray::skylight {
namespace {

/// Integrates the colour-matching functions over each band. Every wavelength belongs to the nearest band.
std::array<Rgb, band_count> colors_of_bands() {
  std::array<Rgb, band_count> colors{};
  Rgb white(0);
  for (int nanometres = 380; nanometres <= 780; ++nanometres) {
    const auto wavelength = static_cast<float>(nanometres);
    const float band = rint((wavelength - wavelength_of(0)) / (wavelength_of(1) - wavelength_of(0)));
    const Rgb color = rgb_of_xyz(xyz_of(wavelength));
    colors[clamp(static_cast<int>(band), 0, band_count - 1)] += color;
    white += color;
  }
  for (Rgb& color : colors) color /= white;
  return colors;
}

}  // namespace

Rgb to_rgb(const Spectrum& spectrum) {
  static const std::array colors = colors_of_bands();
  Rgb color(0);
  for (int band = 0; band < band_count; ++band) color = multiply_add(colors[band], spectrum[band], color);
  return color;
}

Spectrum to_spectrum(Rgb reflectance) {
  return Spectrum::from([&](int band) {
    if (wavelength_of(band) < 500) return reflectance.z;
    return wavelength_of(band) < 580 ? reflectance.y : reflectance.x;
  });
}

}  // namespace twinray::skylight
