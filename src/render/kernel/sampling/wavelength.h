#pragma once

#include "render/kernel/sampling/sampler.h"

namespace twinray::kernel {

// Dispersion. Each path has one wavelength, which is derived from its sampler and so is not stored. The path keeps all
// colours until it meets dispersive glass, and from then on has that wavelength's.

/// The path's place in the spectrum, from 0 at 400 nm to 1 at 680 nm.
TWINRAY_HD float hue_of(const Sampler& sampler) { return sampler.draw(dimension::wavelength).point.x; }

/// The change of an index of refraction from its value at the Fraunhofer d line, for each unit of `ior - 1` and of
/// dispersion. It is Cauchy's equation, as KHR_materials_dispersion fits it.
TWINRAY_HD float refractivity_shift(float hue) { return (523655 / square(fma(hue, 280.0f, 400.0f)) - 1.5168f) / 20; }

/// The colour of a wavelength, scaled so that its mean over the spectrum is white. The table has the CIE 1931 observer
/// at every 20 nm, in Rec. 709 and clipped to that gamut.
TWINRAY_HD_SHARED Rgb color_of_hue(float hue) {
  constexpr uint32_t steps = 14;
  const Rgb table[steps + 1] = {{0.012f, 0, 0.072f}, {0.107f, 0, 0.689f}, {0.222f, 0, 1.861f}, {0.018f, 0, 1.768f},
                                {0, 0.202f, 0.836f}, {0, 0.612f, 0.222f}, {0, 1.274f, 0},      {0, 1.509f, 0},
                                {0.395f, 1.290f, 0}, {1.631f, 0.744f, 0}, {2.472f, 0.154f, 0}, {2.183f, 0, 0},
                                {1.182f, 0, 0},      {0.441f, 0, 0},      {0.126f, 0, 0}};
  Rgb total(0);
  for (uint32_t index = 0; index < steps; ++index) total += table[index] + table[index + 1];
  const auto index = min(static_cast<uint32_t>(hue * steps), steps - 1);
  return interpolate(table[index], table[index + 1], hue * steps - static_cast<float>(index)) * (2.0f * steps) / total;
}

}  // namespace twinray::kernel
