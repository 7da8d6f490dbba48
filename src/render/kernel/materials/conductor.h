#pragma once

#include "render/kernel/materials/albedos.h"
#include "render/kernel/materials/gloss.h"
#include "render/kernel/textures/texture.h"

namespace twinray::kernel {

/// A metal. Its colour is its reflectance head-on or, if it has an index of refraction, a tint.
struct Conductor {
  Slot<Rgb> color;
  Rgb eta, k;
  uint32_t has_ior;

  struct Reflectance {
    Schlick approximate;
    Rgb eta, k;
    bool has_ior;

    TWINRAY_HD Rgb operator()(float cosine) const {
      if (!has_ior) return approximate(cosine);
      return approximate.head_on * Rgb(metal_reflectance(cosine, eta.r, k.r), metal_reflectance(cosine, eta.g, k.g),
                                       metal_reflectance(cosine, eta.b, k.b));
    }
  };

  template <typename Site>
  TWINRAY_HD Gloss<Reflectance> at(const Site& site) const {
    const Microfacets facets = site.facets();
    Reflectance reflectance{{site.fraction(color)}, eta, k, Site::is_rich && has_ior != 0};
    if (!facets.is_smooth() && site.compensates()) {
      const Rgb gain = site.albedos().gloss(facets, site.to_viewer).gain(Schlick{reflectance(1)}.average());
      reflectance.approximate = reflectance.approximate * gain;
    }
    return {site.to_viewer, facets, reflectance};
  }
};

}  // namespace twinray::kernel
