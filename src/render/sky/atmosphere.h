#pragma once

#include <optional>
#include <vector>

#include "render/sky/spectrum.h"

// A spherical atmosphere of air (Rayleigh scattering), haze (Mie scattering) and ozone (absorption). Lengths are in
// kilometres, and cosines are of angles from the zenith.
//
// Haze scatters most light into a narrow forward peak, and the rest isotropically. Light that the peak has scattered
// keeps close to its direction, so, as in the delta-Eddington approximation, it is counted as part of the sun's beam
// everywhere except in the aureole around the sun. The light that does leave the beam is then nearly isotropic, which
// makes multiple scattering cheap.

namespace twinray::skylight {

inline constexpr float ground_radius = 6360;
inline constexpr float atmosphere_height = 100;

/// Returns the zenith cosine of the horizon as seen from a height.
float cos_horizon(float height);

/// The phase functions of air, of the haze's forward peak and of its isotropic part, per solid angle. `cosine` is that
/// of the scattering angle.
float air_phase(float cosine);
float peak_phase(float cosine);
inline constexpr float isotropic_phase = inv_pi / 4;

/// One step of a ray march. Its distance and height are those of its midpoint.
struct MarchStep {
  float distance, height;
  /// For each kind of scattering, the integral over the step of its coefficient times the transmittance to the eye.
  Spectrum air, peak, isotropic;
};

/// The result of marching a ray through the atmosphere. It does not depend on where the sun is.
struct RayMarch {
  std::vector<MarchStep> steps;
  std::optional<float> ground_distance;  ///< Absent if the ray leaves for space.
  Spectrum transmittance;                ///< The beam transmittance from end to end.
};

class Atmosphere {
 public:
  /// `haze_depth` is the optical depth of the haze straight up from the ground, at 550 nm.
  explicit Atmosphere(float haze_depth);

  /// Marches a ray that starts at this height and has this zenith cosine.
  RayMarch march_ray(float height, float cosine, int step_count) const;

  /// The fraction of the light from space that arrives without being scattered at all. It ignores the ground, so the
  /// cosine must be at least the horizon's.
  Spectrum direct_transmittance(float height, float cosine) const;

  /// Like direct_transmittance(), but light that was scattered into the forward peak counts as transmitted.
  Spectrum beam_transmittance(float height, float cosine) const;

 private:
  /// These two return the optical depths for the direct and the beam transmittance. `columns` holds the column
  /// densities of air, haze and ozone: the relative density integrated over length.
  Spectrum direct_depth(Vec3 columns) const;
  Spectrum beam_depth(Vec3 columns) const;

  Spectrum air_, haze_, ozone_;  ///< The extinction coefficients where each is densest.
};

}  // namespace twinray::skylight
