#pragma once

#include "base/image/image.h"
#include "scene/elements/sky.h"

namespace twinray {

struct BakedSky {
  /// A latitude-longitude map without the sun's disc. The top row is +Y, the middle column faces -Z, u = 0.75 faces +X,
  /// and texel centres are at half-integers. Below the horizon is the lit ground, seen through the haze.
  Image radiance;
  Rgb sun_irradiance;  ///< On a surface that faces the sun. Zero once it has set, or if Sky::sun is false.
  Vec3 to_sun;
};

/// The sky's fields must be in range. Runs in parallel, and gives the same bits on any number of threads.
BakedSky bake_sky(const Sky& sky);

}  // namespace twinray
