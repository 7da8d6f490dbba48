#pragma once

#include "scene/elements/bsdf_params.h"

namespace twinray::io::pbrt {

/// A metal under a layer of varnish, as pbrt's "coatedconductor" describes it.
struct CoatedConductor {
  Rgb eta, k;   ///< The metal's complex index of refraction, relative to air.
  float alpha;  ///< The metal's roughness.
  float coat_ior;
  float thickness;  ///< The coat's optical depth.
  uint32_t most_bounces;
  float clearcoat;  ///< The weight of the clear coat that stands for the interface.
};

/// The light that enters the coat and comes out again, as fractions of what a clear coat lets in, on average over all
/// directions.
struct CoatedAlbedo {
  Rgb glossy;   ///< It keeps to the highlight.
  Rgb diffuse;  ///< Total internal reflection has turned it back at least once, and so has scattered it widely.
};

/// Returns the reflectance of a principled material's specular lobe that gives it this albedo. The lobe restores only
/// that fraction of the light which scatters more than once.
Rgb reflectance_for_albedo(Rgb albedo, float alpha);

/// Follows light through the layers by a random walk, which gives the same result on every machine.
CoatedAlbedo albedo_under_coat(const CoatedConductor& layers);

}  // namespace twinray::io::pbrt
