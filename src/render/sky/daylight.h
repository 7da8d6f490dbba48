#pragma once

#include "render/sky/spectrum_lut.h"

namespace twinray::skylight {

/// A view ray relative to the sun. `cosine` is the ray's zenith cosine at the eye, and `cos_sun` is the sun's.
struct ViewRay {
  float height;
  float cosine;
  float cos_sun;
  float cos_azimuth;  ///< The cosine of the difference in azimuth between the ray and the sun.

  /// The cosine of the angle between the ray and the sun.
  float cos_to_sun() const {
    return cosine * cos_sun + cos_azimuth * safe_sqrt((1 - square(cosine)) * (1 - square(cos_sun)));
  }
};

/// The radiance that reaches the eye along a view ray, split into terms that each vary slowly with the ray's direction.
struct InScattering {
  Spectrum air, peak;  ///< The caller multiplies these by their phase functions.
  Spectrum isotropic;
  Spectrum ground;  ///< The caller multiplies this by the ground's albedo.
};

/// Precomputed single and multiple scattering throughout an atmosphere, under a sun of unit irradiance.
///
/// As in the code for Sébastien Hillaire's "A Scalable and Production Ready Sky and Atmosphere Rendering Technique"
/// (2020), light that has left the beam scatters on isotropically, and depends only on height and on the sun's
/// elevation. He sums its orders as if each point were lit like its surroundings; here the heights and the ground
/// exchange light, so that bright ground lights the sky and is lit by it in turn.
class Daylight {
 public:
  Daylight(const Atmosphere& atmosphere, const Spectrum& ground_albedo);

  /// Integrates the in-scattered light along a ray. `march` must have been made for the view's height and cosine.
  InScattering in_scattering(const RayMarch& march, const ViewRay& view) const;

 private:
  static constexpr int beam_levels = 64;
  static constexpr int diffuse_levels = 16;

  /// Multiple scattering is solved for a set of receivers: one at each level of height, and the ground at this index.
  static constexpr int ground = diffuse_levels;
  using Receivers = std::array<Spectrum, diffuse_levels + 1>;

  /// The light that one receiver gathers, as a weighted mean of radiance over directions.
  struct Gathered {
    std::array<Spectrum, SpectrumLut::column_count> from_beam;  ///< Sunlight that was scattered or reflected once.
    /// The transfer from each receiver, per unit of the light that it gathers.
    Receivers from_others;
  };

  Spectrum beam_at(float height, float rise) const;
  Gathered gather(int receiver, const Atmosphere& atmosphere, const Spectrum& ground_albedo) const;
  Spectrum first_bounce(const RayMarch& march, const ViewRay& view, const Spectrum& ground_albedo) const;

  SpectrumLut beam_{beam_levels};                              ///< The irradiance of the sun's beam.
  SpectrumLut diffuse_{diffuse_levels};                        ///< The mean radiance of scattered light.
  std::array<Spectrum, SpectrumLut::column_count> on_ground_;  ///< The diffuse irradiance over pi.
};

}  // namespace twinray::skylight
