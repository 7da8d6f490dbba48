#pragma once

#include "render/kernel/materials/albedos.h"
#include "render/kernel/materials/combinators.h"
#include "render/kernel/materials/gloss.h"
#include "render/kernel/textures/texture.h"

namespace twinray::kernel {

/// A pane with no thickness. It reflects as its two faces do together, and does not bend what it lets through.
struct ThinGlass {
  Slot<Rgb> color;
  Slot<Rgb> specular_color;
  float ior;

  template <typename Site>
  TWINRAY_HD auto at(const Site& site) const {
    const Microfacets facets = site.facets();
    const float one_face = Fresnel(site.to_viewer.z, ior).reflectance;
    const float both_faces = 2 * one_face / (1 + one_face);
    const float gain = site.compensates() ? 1 / site.albedos().gloss(facets, site.to_viewer).total : 1;
    const auto lobe = [&](Rgb albedo) {
      return Gloss<Schlick>{site.to_viewer, facets, {albedo * gain, albedo * gain}, mean(albedo)};
    };
    return sum_of(lobe(site.fraction(specular_color) * both_faces),
                  ThroughWall<Gloss<Schlick>>{lobe(site.fraction(color) * (1 - both_faces))});
  }
};

}  // namespace twinray::kernel
