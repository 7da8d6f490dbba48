#pragma once

#include "render/kernel/materials/scattering.h"

namespace twinray::kernel {

/// How unpolarised light divides at a smooth boundary between two dielectrics.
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

/// The smooth boundary of a dielectric that lies behind the surface's front.
struct Glass {
  static constexpr bool is_specular = true;

  Rgb tint;
  float ior;

  TWINRAY_HD ScatterSample sample(Viewer viewer, Vec2 /*random*/, float choice) const {
    const float eta = viewer.is_in_front ? ior : 1 / ior;
    const Fresnel fresnel(max(viewer.direction.z, 0.0f), eta);
    if (choice < fresnel.reflectance)
      return {.direction = reflect(viewer.direction), .weight = Rgb(1), .pdf = infinity};

    // Radiance is denser by eta^2 on the far side, where the same light fills a narrower cone.
    const float inverse_eta = 1 / eta;
    return {.direction = {Vec2(viewer.direction) * -inverse_eta, -fresnel.transmitted_cosine},
            .weight = tint * square(inverse_eta),
            .pdf = infinity,
            .eta = eta};
  }
};

}  // namespace twinray::kernel
