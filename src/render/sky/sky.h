#pragma once

#include "base/image/image.h"
#include "scene/elements/sky.h"

namespace twinray {

/// A physical sky, as an environment map and a sun light.
struct BakedSky {
  /// A latitude-longitude map without the sun's disc. The top row is +Y, the middle column faces -Z, u = 0.75 faces +X,
  /// and texel centres are at half-integers. Below the horizon is the lit ground, seen through the haze.
  Image radiance;
  /// The irradiance on a surface that faces the sun. It is zero once the sun has set, or if Sky::sun is false.
  Rgb sun_irradiance;
  Vec3 to_sun;
};

/// Computes the sky, whose fields must be in range. It runs in parallel, and gives the same bits on any number of
/// threads.
BakedSky bake_sky(const Sky& sky);

}  // namespace twinray
