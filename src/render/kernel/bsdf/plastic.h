#pragma once

#include "render/kernel/bsdf/albedos.h"
#include "render/kernel/bsdf/combinators.h"
#include "render/kernel/bsdf/diffuse.h"
#include "render/kernel/bsdf/gloss.h"

namespace twinray::kernel {

/// A matte base under a clear coat, between which light bounces any number of times. This is Mitsuba's model.
struct Plastic {
  static constexpr KernelFeatures features = KernelFeatures::general_materials;
  TexturedValue<Rgb> color;
  TexturedValue<Rgb> specular_color;
  float ior;
  uint32_t is_nonlinear;           ///< Each bounce on the base tints the light again, which deepens the colour.
  float coat_depth;                ///< The coat's optical depth at normal incidence.
  float round_trip_transmittance;  ///< The coat's mean, for the light from the base that it reflects back down.
  float base_bounces;              ///< The number of bounces on the base after which light is lost, or 0 for no limit.

  TWINRAY_HD_SHARED static float transmittance(float depth, float cosine_squared) {
    return portable::exp(-depth / sqrt(cosine_squared));
  }

  /// The fraction of the sum of a geometric series that lies in its first `terms` terms.
  TWINRAY_HD_SHARED static float partial_sum_fraction(float terms, float ratio) {
    return 1 - portable::exp(terms * portable::log(max(ratio, 1e-30f)));
  }

  struct Coat {
    Albedos albedos;
    Microfacets facets;
    float ior;
    float depth;
    bool compensates;

    /// The fraction of the light that crosses the coat without being absorbed, for a cosine on the outside.
    TWINRAY_HD float one_way_transmittance(float cosine) const {
      return depth > 0 ? transmittance(depth, max(1 - (1 - square(cosine)) / square(ior), 1e-6f)) : 1;
    }

    TWINRAY_HD GlassAlbedo albedo(float cosine) const { return albedos.glass(facets, ior, cosine); }
    TWINRAY_HD float gain(GlassAlbedo albedo) const { return compensates ? 1 / albedo.total() : 1; }
  };

  struct CoatReflectance {
    Rgb tint;
    float ior;

    TWINRAY_HD Rgb operator()(float cosine) const { return tint * Fresnel(cosine, ior).reflectance; }
  };

  struct Base {
    Coat coat;
    Lambert lambert;  ///< Its albedo includes every factor but the coat's transmittance from the light.
    float albedo;     ///< An estimate, used only to choose among lobes.

    TWINRAY_HD float importance() const { return albedo; }
    TWINRAY_HD Rgb diffuse(Vec3 to_light) const { return evaluate(to_light).value; }

    TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
      if (!(to_light.z > 0)) return {};
      const auto [value, pdf] = lambert.evaluate(to_light);
      const GlassAlbedo entry = coat.albedo(to_light.z);
      return {value * (entry.transmitted * coat.gain(entry) * coat.one_way_transmittance(to_light.z)), pdf};
    }

    TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
      return BsdfSample::towards(sample_cosine_hemisphere(random));
    }
  };

  void list_textures(auto list) const { list(color, specular_color); }

  template <typename Context>
  TWINRAY_HD auto at(const Context& context) const {
    constexpr bool may_absorb = has(Context::features, KernelFeatures::absorbing_coat);
    const Coat coat{context.albedos(), context.facets(), ior, may_absorb ? coat_depth : 0, context.compensates()};
    const GlassAlbedo exit = coat.albedo(context.to_viewer.z);
    const float gain = coat.gain(exit);

    // By reciprocity, a coat that loses nothing lets out 1 / ior^2 of what it lets in.
    const CoatMeans means = coat.albedos.coat(coat.facets, ior);
    const float returned = coat.compensates ? 1 - means.entering / square(ior) : means.returned;
    const Rgb base = context.fraction(color);
    const Rgb ratio = (is_nonlinear != 0 ? base : Rgb(1)) * (returned * (may_absorb ? round_trip_transmittance : 1));
    Rgb all_bounces = base / (1.0f - ratio);
    if (may_absorb && base_bounces > 0)
      all_bounces *= Rgb(partial_sum_fraction(base_bounces, ratio.x), partial_sum_fraction(base_bounces, ratio.y),
                         partial_sum_fraction(base_bounces, ratio.z));
    const Rgb diffuse =
        all_bounces * (exit.transmitted * gain / square(ior) * coat.one_way_transmittance(context.to_viewer.z));

    const Rgb tint = context.fraction(specular_color) * gain;
    return sum_of(Gloss<CoatReflectance>{context.to_viewer, coat.facets, {tint, ior}, mean(tint) * exit.reflected},
                  Base{coat, {diffuse}, mean(diffuse) * means.entering});
  }
};

}  // namespace twinray::kernel
