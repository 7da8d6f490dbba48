#pragma once

#include "base/math/portable.h"

namespace twinray {

/// The CIE 1931 observer at a wavelength in nanometres, as fitted by Wyman, Sloan and Shirley in "Simple Analytic
/// Approximations to the CIE XYZ Color Matching Functions" (2013).
inline Vec3 xyz_of(float wavelength) {
  const auto lobe = [&](float middle, float rise, float fall) {
    return portable::exp(-square((wavelength - middle) * (wavelength < middle ? rise : fall)) / 2);
  };
  return {0.362f * lobe(442.0f, 0.0624f, 0.0374f) + 1.056f * lobe(599.8f, 0.0264f, 0.0323f) -
              0.065f * lobe(501.1f, 0.0490f, 0.0382f),
          0.821f * lobe(568.8f, 0.0213f, 0.0247f) + 0.286f * lobe(530.9f, 0.0613f, 0.0322f),
          1.217f * lobe(437.0f, 0.0845f, 0.0278f) + 0.681f * lobe(459.0f, 0.0385f, 0.0725f)};
}

/// Planck's law, in watts per square metre, steradian and nanometre.
inline double blackbody_radiance(double nanometres, double kelvins) {
  constexpr double first_radiation_constant = 1.191042972e20;  // 2 h c^2, for nanometres.
  constexpr double second_radiation_constant = 1.438776877e7;  // h c / k.
  const double occupancy = 1 / (portable::exp(second_radiation_constant / (nanometres * kelvins)) - 1);
  return first_radiation_constant / (nanometres * square(square(nanometres))) * occupancy;
}

/// Converts CIE XYZ to linear Rec. 709. A colour outside the gamut gets a negative channel.
inline Rgb rgb_of_xyz(Vec3 xyz) {
  constexpr Matrix3 matrix{
      {3.241003f, -1.537399f, -0.498616f}, {-0.969224f, 1.875930f, 0.041554f}, {0.055639f, -0.204011f, 1.057149f}};
  return matrix * xyz;
}

}  // namespace twinray
