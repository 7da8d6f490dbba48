#pragma once

#include "render/sky/light_table.h"

namespace twinray::skylight {

/// A line of sight beside the sun. Cosines are from the zenith at the eye.
struct View {
  float height;
  float cosine;
  float cos_sun;
  float cos_azimuth;  ///< Of the angle around the zenith, between the line and the sun.

  /// The cosine of the angle between the line and the sun.
  float alignment() const {
    return cosine * cos_sun + cos_azimuth * safe_sqrt((1 - square(cosine)) * (1 - square(cos_sun)));
  }
};

/// The light that comes along a line of sight, in the parts that vary slowly with its direction.
struct Glow {
  Spectrum air, peak;  ///< To be multiplied by their phase functions.
  Spectrum even;
  Spectrum ground;  ///< To be multiplied by its albedo.
};

/// The light everywhere in an atmosphere under a sun of unit irradiance.
///
/// As in the code for Sébastien Hillaire's "A Scalable and RenderJob Ready Sky and Atmosphere Rendering Technique"
/// (2020), light that has left the beam scatters on isotropically, and depends only on height and on the sun's place.
/// He sums its orders as if each point were lit like its surroundings; here the heights and the ground exchange light,
/// so that bright ground lights the sky and is lit by it in turn.
class Daylight {
 public:
  Daylight(const Atmosphere& atmosphere, const Spectrum& ground_albedo);

  /// `sight` must have the view's height and cosine.
  Glow glow(const Sight& sight, const View& view) const;

 private:
  static constexpr int beam_levels = 64;
  static constexpr int diffuse_levels = 16;

  /// Diffuse light is solved for at each level, and on the ground.
  static constexpr int ground = diffuse_levels;
  using Receivers = std::array<Spectrum, diffuse_levels + 1>;

  /// What one receiver gets, as a weighted mean of radiance over directions.
  struct Gathered {
    std::array<Spectrum, LightTable::column_count> from_beam;  ///< Scattered or reflected once.
    Receivers from_others;                                     ///< Per unit of what each of them gets.
  };

  Spectrum beam_at(float height, float rise) const;
  Gathered gather(int receiver, const Atmosphere& atmosphere, const Spectrum& ground_albedo) const;
  Spectrum first_bounce(const Sight& sight, const View& view, const Spectrum& ground_albedo) const;

  LightTable beam_{beam_levels};                              ///< Irradiance.
  LightTable diffuse_{diffuse_levels};                        ///< Mean radiance.
  std::array<Spectrum, LightTable::column_count> on_ground_;  ///< Diffuse irradiance over pi.
};

}  // namespace twinray::skylight
