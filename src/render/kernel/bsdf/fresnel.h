#pragma once

#include "base/math/vector.h"

// Fresnel reflectance for unpolarised light, as a function of the cosine of the angle of incidence.

namespace twinray::kernel {

/// The Fresnel equations at the boundary between two dielectrics. Total internal reflection leaves the default values.
struct Fresnel {
  float reflectance = 1;
  float transmitted_cosine = 0;

  /// `eta` is the index of refraction on the far side over that on the near side.
  TWINRAY_HD Fresnel(float cosine, float eta) {
    // Snell's law, arranged so that an eta of 1 returns the same cosine even at grazing angles.
    const float scaled_cosine_squared = fma(cosine, cosine, fma(eta, eta, -1.0f));
    if (!(scaled_cosine_squared > 0)) return;
    const float scaled_cosine = sqrt(scaled_cosine_squared);
    const float perpendicular = (cosine - scaled_cosine) / (cosine + scaled_cosine);
    const float parallel = (square(eta) * cosine - scaled_cosine) / (square(eta) * cosine + scaled_cosine);
    reflectance = (square(perpendicular) + square(parallel)) / 2;
    transmitted_cosine = scaled_cosine / eta;
  }
};

/// The reflectance of a dielectric at normal incidence (F0).
TWINRAY_HD float head_on_reflectance(float eta) { return square((eta - 1) / (eta + 1)); }

/// The Fresnel reflectance of a conductor whose complex index of refraction is eta + ik.
TWINRAY_HD float metal_reflectance(float cosine, float eta, float k) {
  // The complex root of (eta + ik)^2 - sine^2 has this real part and this squared magnitude.
  const float sine_squared = 1 - square(cosine);
  const float real_square = square(eta) - square(k) - sine_squared;
  const float magnitude_squared = sqrt(fma(real_square, real_square, square(2 * eta * k)));
  const float twice_real_cosine = safe_sqrt(2 * (magnitude_squared + real_square)) * cosine;

  const auto ratio = [](float even, float odd) { return even > 0 ? (even - odd) / (even + odd) : 1; };
  const float perpendicular = ratio(fma(cosine, cosine, magnitude_squared), twice_real_cosine);
  const float parallel_over_perpendicular =
      ratio(fma(magnitude_squared, square(cosine), square(sine_squared)), twice_real_cosine * sine_squared);
  return clamp(perpendicular * (1 + parallel_over_perpendicular) / 2, 0.0f, 1.0f);
}

/// Schlick's approximation of the Fresnel reflectance.
struct Schlick {
  Rgb head_on;     ///< The reflectance at normal incidence (F0).
  Rgb grazing{1};  ///< The reflectance at grazing incidence (F90).

  /// The Schlick weight, (1 - cosine)^5.
  TWINRAY_HD static float weight(float cosine) {
    const float rest = clamp(1 - cosine, 0.0f, 1.0f);
    return square(square(rest)) * rest;
  }

  TWINRAY_HD Rgb operator()(float cosine) const { return multiply_add(grazing - head_on, weight(cosine), head_on); }

  /// The cosine-weighted mean over the hemisphere.
  TWINRAY_HD Rgb average() const { return interpolate(head_on, grazing, 1.0f / 21); }

  TWINRAY_HD Schlick operator*(Rgb scale) const { return {head_on * scale, grazing * scale}; }
  TWINRAY_HD Schlick operator+(const Schlick& other) const {
    return {head_on + other.head_on, grazing + other.grazing};
  }
};

}  // namespace twinray::kernel
