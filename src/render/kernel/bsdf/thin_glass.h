#pragma once

#include "render/kernel/bsdf/albedos.h"
#include "render/kernel/bsdf/combinators.h"
#include "render/kernel/bsdf/gloss.h"
#include "render/kernel/textures/texture.h"

namespace twinray::kernel {

/// A pane with no thickness. It reflects as its two faces do together, and does not bend what it lets through.
struct ThinGlass {
  static constexpr KernelFeatures features = KernelFeatures::general_materials;
  TexturedValue<Rgb> color;
  TexturedValue<Rgb> specular_color;
  float ior;

  void list_textures(auto list) const { list(color, specular_color); }

  template <typename Context>
  TWINRAY_HD auto at(const Context& context) const {
    const Microfacets facets = context.facets();
    const float one_face = Fresnel(context.to_viewer.z, ior).reflectance;
    const float both_faces = 2 * one_face / (1 + one_face);
    const float gain = context.compensates() ? 1 / context.albedos().gloss(facets, context.to_viewer).total : 1;
    const auto lobe = [&](Rgb albedo) {
      return Gloss<Schlick>{context.to_viewer, facets, {albedo * gain, albedo * gain}, mean(albedo)};
    };
    return sum_of(lobe(context.fraction(specular_color) * both_faces),
                  ThroughWall<Gloss<Schlick>>{lobe(context.fraction(color) * (1 - both_faces))});
  }
};

}  // namespace twinray::kernel
