#include "render/flatten/sky/spectrum.h"

#include "base/math/portable.h"

namespace twinray::skylight {
namespace {

/// The CIE 1931 observer, as fitted by Wyman, Sloan and Shirley in "Simple Analytic Approximations to the CIE XYZ Color
/// Matching Functions" (2013).
Vec3 xyz_of(float wavelength) {
  const auto lobe = [&](float middle, float rise, float fall) {
    return portable::exp(-square((wavelength - middle) * (wavelength < middle ? rise : fall)) / 2);
  };
  return {0.362f * lobe(442.0f, 0.0624f, 0.0374f) + 1.056f * lobe(599.8f, 0.0264f, 0.0323f) -
              0.065f * lobe(501.1f, 0.0490f, 0.0382f),
          0.821f * lobe(568.8f, 0.0213f, 0.0247f) + 0.286f * lobe(530.9f, 0.0613f, 0.0322f),
          1.217f * lobe(437.0f, 0.0845f, 0.0278f) + 0.681f * lobe(459.0f, 0.0385f, 0.0725f)};
}

/// Each wavelength counts towards the nearest band.
std::array<Rgb, band_count> colors_of_bands() {
  constexpr Matrix3 xyz_to_rgb{
      {3.241003f, -1.537399f, -0.498616f}, {-0.969224f, 1.875930f, 0.041554f}, {0.055639f, -0.204011f, 1.057149f}};
  std::array<Rgb, band_count> colors{};
  Rgb white(0);
  for (int nanometres = 380; nanometres <= 780; ++nanometres) {
    const auto wavelength = static_cast<float>(nanometres);
    const float band = rint((wavelength - wavelength_of(0)) / (wavelength_of(1) - wavelength_of(0)));
    const Rgb color = xyz_to_rgb * xyz_of(wavelength);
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
