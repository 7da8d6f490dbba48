#pragma once

#include <optional>
#include <vector>

#include "render/sky/spectrum.h"

// A spherical atmosphere of air, haze and ozone. Lengths are in kilometres, and cosines are of angles from the zenith.
//
// Haze scatters most light into a narrow forward peak, and the rest evenly. Light that the peak has turned keeps close
// to its course, so it is counted as part of the beam everywhere except in the glow that it makes around the sun. What
// does leave the beam is then nearly isotropic, which makes multiple scattering cheap.

namespace twinray::skylight {

inline constexpr float ground_radius = 6360;
inline constexpr float atmosphere_height = 100;

/// Of the direction that grazes the ground.
float cos_horizon(float height);

/// Phase functions, per solid angle, of the cosine of the angle that the light turns by.
float air_phase(float cosine);
float peak_phase(float cosine);
inline constexpr float even_phase = inv_pi / 4;

/// A stretch of a line of sight, which stands at its middle.
struct Step {
  float distance, height;
  Spectrum air, peak, even;  ///< Each kind's scattering coefficient times transmittance to the eye, over the stretch.
};

/// What lies along a ray, whatever the light.
struct Sight {
  std::vector<Step> steps;
  std::optional<float> ground_distance;
  Spectrum transmittance;  ///< Of the beam, from end to end.
};

class Atmosphere {
 public:
  /// `haze_depth` is the optical depth of the haze straight up from the ground, at 550 nm.
  explicit Atmosphere(float haze_depth);

  Sight look(float height, float cosine, int step_count) const;

  /// The share of the light from space that arrives without being scattered at all. It takes no account of the ground,
  /// so the cosine must be at least the horizon's.
  Spectrum direct_transmittance(float height, float cosine) const;

  /// The same, but with the light in the forward peak.
  Spectrum beam_transmittance(float height, float cosine) const;

 private:
  /// `amounts` are of air, haze and ozone: their densities relative to the greatest, times length.
  Spectrum direct_depth(Vec3 amounts) const;
  Spectrum beam_depth(Vec3 amounts) const;

  Spectrum air_, haze_, ozone_;  ///< Extinction coefficients where each is densest.
};

}  // namespace twinray::skylight
