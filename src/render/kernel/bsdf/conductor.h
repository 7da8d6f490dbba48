#pragma once

#include "render/kernel/bsdf/albedos.h"
#include "render/kernel/bsdf/gloss.h"
#include "render/kernel/textures/texture.h"

namespace twinray::kernel {

/// A metal. Its colour is its reflectance at normal incidence (F0) or, if it has an index of refraction, a tint.
struct Conductor {
  static constexpr KernelFeatures features = KernelFeatures::basic;
  TexturedValue<Rgb> color;
  Rgb eta, k;
  uint32_t has_ior;

  struct Reflectance {
    Schlick approximate;
    Rgb eta, k;
    bool has_ior;

    TWINRAY_HD Rgb operator()(float cosine) const {
      if (!has_ior) return approximate(cosine);
      return approximate.head_on * Rgb(metal_reflectance(cosine, eta.x, k.x), metal_reflectance(cosine, eta.y, k.y),
                                       metal_reflectance(cosine, eta.z, k.z));
    }
  };

  void list_textures(auto list) const { list(color); }

  TWINRAY_HD Rgb albedo(Rgb base_color) const { return Reflectance{{base_color}, eta, k, has_ior != 0}(1); }

  template <typename Context>
  TWINRAY_HD Gloss<Reflectance> at(const Context& context) const {
    const Microfacets facets = context.facets();
    Reflectance reflectance{
        {context.fraction(color)}, eta, k, has(Context::features, KernelFeatures::general_materials) && has_ior != 0};
    if (!facets.is_smooth() && context.compensates()) {
      const Rgb gain = context.albedos().gloss(facets, context.to_viewer).gain(Schlick{reflectance(1)}.average());
      reflectance.approximate = reflectance.approximate * gain;
    }
    return {context.to_viewer, facets, reflectance};
  }
};

}  // namespace twinray::kernel
