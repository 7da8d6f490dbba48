#pragma once

#include "base/math/portable.h"
#include "render/kernel/bsdf/fresnel.h"

// Interference in a thin film, after Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of
// Varying Iridescence" (2017).

namespace twinray::kernel {

/// The colour of the interference fringe cos(2 pi * delay / wavelength), where the delay is the optical path difference
/// in nanometres. It is white at 0.
///
/// The paper fits the CIE 1931 colour-matching curves with Gaussians over the wavenumber, one each for Y and Z and two
/// for X, so that their Fourier transforms are damped cosines.
TWINRAY_HD Rgb fringe_color(float delay) {
  const auto response = [](float metres) {
    const auto gaussian = [&](float height, float center, float variance) {
      const float damping = portable::exp(-variance * square(2 * pi * metres));
      return height * sqrt(variance) * portable::sin_cos_turns(center * metres).cosine * damping;
    };
    const Vec3 xyz(gaussian(5.4856f, 1.6810e6f, 4.3278e9f) + gaussian(0.97470f, 2.2399e6f, 4.5282e9f),
                   gaussian(4.4201f, 1.7953e6f, 9.3046e9f), gaussian(5.2481f, 2.2084e6f, 6.6121e9f));
    const Matrix3 to_rgb{{3.2404542f, -1.5371385f, -0.4985314f},
                         {-0.9692660f, 1.8760108f, 0.0415560f},
                         {0.0556434f, -0.2040259f, 1.0572252f}};
    return to_rgb * xyz;
  };
  return response(delay * 1e-9f) / response(0);
}

/// The reflectance of a thin film on a base whose reflectance at normal incidence is `base_head_on`. The thickness is
/// in nanometres.
TWINRAY_HD_SHARED Rgb thin_film_reflectance(float cosine, float film_ior, float thickness, Rgb base_head_on) {
  const Fresnel top(cosine, film_ior);
  const Rgb root = sqrt(min(base_head_on, Rgb(0.9999f)));
  const Rgb base_ior = (1.0f + root) / (1.0f - root);
  const Rgb amplitude = (film_ior - base_ior) / (film_ior + base_ior);
  const Rgb bottom = Schlick{amplitude * amplitude}(top.transmitted_cosine);

  // One round trip through the film multiplies the wave's amplitude by this. Reflection off a denser base flips its
  // sign.
  const Rgb sign(amplitude.x < 0 ? -1 : 1, amplitude.y < 0 ? -1 : 1, amplitude.z < 0 ? -1 : 1);
  const Rgb round_trip = sign * sqrt(top.reflectance * bottom);
  const float entering = 1 - top.reflectance;
  const Rgb from_below = square(entering) * bottom / max(1.0f - round_trip * round_trip, Rgb(1e-6f));

  const float delay = 2 * film_ior * thickness * top.transmitted_cosine;
  Rgb reflectance = top.reflectance + from_below;
  Rgb strength = 2.0f * (from_below - entering);
  for (int order = 1; order <= 3; ++order) {
    strength *= round_trip;
    reflectance += strength * fringe_color(static_cast<float>(order) * delay);
  }
  return clamp_to_unit(reflectance);
}

}  // namespace twinray::kernel
