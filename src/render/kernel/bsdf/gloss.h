#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/bsdf/microfacet.h"

namespace twinray::kernel {

/// The microfacet (Torrance-Sparrow) reflection lobe, which is a perfect mirror if the surface is smooth. `Reflectance`
/// is its Fresnel term: a function from the cosine at a microfacet to a colour.
template <typename Reflectance>
struct Gloss {
  Vec3 to_viewer;
  Microfacets facets;
  Reflectance reflectance;
  float albedo = 1;  ///< An estimate, used only to choose among lobes.

  TWINRAY_HD float importance() const { return albedo; }

  TWINRAY_HD SpecularParts specular() const { return {facets.is_smooth() ? reflectance(to_viewer.z) : Rgb(0)}; }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    if (facets.is_smooth() || !(to_light.z > 0)) return {};
    const Vec3 normal = normalize(to_viewer + to_light);
    const float cosine = dot(normal, to_viewer);
    if (!(cosine > 0)) return {};
    const auto [visible, pdf] = facets.densities_of(normal, to_viewer);
    const float jacobian = 1 / (4 * cosine);
    return {reflectance(cosine) * (visible * facets.visibility(to_light) * jacobian), pdf * jacobian};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
    if (facets.is_smooth())
      return {.direction = reflect(to_viewer), .weight = reflectance(to_viewer.z), .pdf = infinity};
    const Vec3 direction = reflect(to_viewer, facets.sample_normal(to_viewer, random));
    return direction.z > 0 ? BsdfSample::towards(direction) : BsdfSample{};
  }
};

}  // namespace twinray::kernel
