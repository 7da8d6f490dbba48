#pragma once

#include "render/kernel/bsdf/combinators.h"
#include "render/kernel/bsdf/diffuse.h"
#include "render/kernel/bsdf/glass.h"
#include "render/kernel/bsdf/gloss.h"
#include "render/kernel/bsdf/sheen.h"
#include "render/kernel/bsdf/thin_film.h"

namespace twinray::kernel {

/// glTF's metallic-roughness material, with its extensions. From the top: a clear coat, sheen, and a mix of a metal and
/// a dielectric, which is a specular lobe over a diffuse or transmissive base. Each layer gets the light that those
/// above it do not send back.
struct Principled {
  static constexpr KernelFeatures features = KernelFeatures::general_materials;
  static constexpr bool is_large = true;
  TexturedValue<Rgb> color, specular_color, sheen;
  TexturedValue<float> metallic, specular, transmission, sheen_roughness, clearcoat, clearcoat_roughness;
  TexturedValue<float> iridescence, film_thickness_range;
  NormalMap clearcoat_normal_map;
  float ior, film_ior, least_film_thickness;
  uint32_t is_thin;
  TexturedValue<float> subsurface, diffuse_transmission;
  TexturedValue<Rgb> diffuse_transmission_color;
  Rgb subsurface_radius;

  void list_textures(auto list) const {
    list(color, specular_color, sheen, metallic, specular, transmission, sheen_roughness, clearcoat,
         clearcoat_roughness, iridescence, film_thickness_range, clearcoat_normal_map, subsurface, diffuse_transmission,
         diffuse_transmission_color);
  }

  template <typename Context>
  TWINRAY_HD auto at(const Context& context) const {
    float remaining = 1;
    const auto coat = clear_coat(context, remaining);
    const Sheen sheen_lobe = sheen_layer(context, remaining);

    const Vec3 to_viewer = context.to_viewer;
    const Microfacets facets = context.facets();
    const GlossAlbedo albedo = context.albedos().gloss(facets, to_viewer);
    const Rgb base = context.fraction(color);
    const float metal_share = remaining * context.fraction(metallic);
    const float transmission_share = (remaining - metal_share) * context.fraction(transmission);
    const float diffuse_share = remaining - metal_share - transmission_share;

    // Light that leaves a solid can be reflected totally, which only DielectricLobe gets right.
    const float eta = is_thin != 0 ? ior : context.eta_across(ior);
    const bool is_leaving_solid = eta < 1;
    const float weight = context.fraction(specular);
    const Schlick dielectric_fresnel =
        with_film_and_compensation(context, {min(context.value(specular_color) * head_on_reflectance(eta), Rgb(1))},
                                   albedo) *
        Rgb(weight);
    const float below_specular = max(1 - max_component(albedo.under(dielectric_fresnel)), 0.0f);
    Schlick gloss = dielectric_fresnel * Rgb(is_leaving_solid ? diffuse_share : diffuse_share + transmission_share);
    if (metal_share > 0) gloss = gloss + with_film_and_compensation(context, {base}, albedo) * Rgb(metal_share);

    const Rgb through_wall = base * (is_thin != 0 ? transmission_share * below_specular : 0);
    const Rgb wall = context.compensates() ? through_wall / albedo.total : through_wall;
    const float matte = diffuse_share * below_specular;
    constexpr bool is_translucent =
        is_compiled(KernelFeatures::subsurface | KernelFeatures::special_bsdfs, Context::features);
    const float through = is_translucent ? matte * context.fraction(diffuse_transmission) : 0;
    const float under = is_translucent && context.has_interior() ? (matte - through) * context.fraction(subsurface) : 0;
    const auto usual =
        sum_of(coat, sheen_lobe, Gloss<Schlick>{to_viewer, facets, gloss, mean(albedo.under(gloss))},
               Lambert{base * (matte - through - under)},
               ThroughWall<Gloss<Schlick>>{{to_viewer, facets, {wall, wall}, mean(through_wall)}},
               refraction_lobe(context, facets, eta, base,
                               is_thin != 0 ? 0 : transmission_share * (is_leaving_solid ? 1 : below_specular)));
    if constexpr (is_translucent) {
      // A lobe with no importance changes no bit if it comes first.
      return sum_of(
          SubsurfaceEntry{under, under * mean(base)},
          ThroughWall<Lambert>{{through > 0 ? context.fraction(diffuse_transmission_color) * through : Rgb(0)}}, usual);
    } else {
      return usual;
    }
  }

 private:
  /// Makes the clear coat's lobe, and subtracts what it reflects from `remaining`, the light left for the lower layers.
  template <typename Context>
  TWINRAY_HD Tilted<Gloss<Schlick>> clear_coat(const Context& context, float& remaining) const {
    const float weight = context.fraction(clearcoat);
    if (weight == 0) return {Frame({0, 0, 1}), {.albedo = 0}};
    const Frame frame(context.normal_for(clearcoat_normal_map));
    const Vec3 to_viewer = Context::above_horizon(frame.to_local(context.to_viewer));
    const Microfacets facets = Microfacets::of(context.fraction(clearcoat_roughness), 0, Distribution::ggx);
    const GlossAlbedo albedo = context.albedos().gloss(facets, to_viewer);
    const Schlick coat_fresnel{Rgb(0.04f)};
    const Schlick fresnel =
        coat_fresnel * (context.compensates() ? albedo.gain(coat_fresnel.average()) * weight : Rgb(weight));
    const float reflected = min(albedo.under(fresnel).x, 1.0f);
    remaining -= reflected;
    return {frame, {to_viewer, facets, fresnel, reflected}};
  }

  /// Makes the sheen lobe, and subtracts what it reflects from `remaining`.
  template <typename Context>
  TWINRAY_HD Sheen sheen_layer(const Context& context, float& remaining) const {
    const Rgb tint = context.fraction(sheen) * remaining;
    if (is_zero(tint)) return {.albedo = 0};
    const float roughness = context.fraction(sheen_roughness);
    const float albedo = context.albedos().sheen(roughness, context.to_viewer.z);
    const Rgb bounded = tint / max(albedo, 1.0f);  // At grazing angles the model would give more than it gets.
    remaining = max(remaining - max_component(bounded) * albedo, 0.0f);
    return {context.to_viewer, roughness, bounded, mean(bounded) * albedo,
            context.albedos().sheen_warp(roughness, context.to_viewer)};
  }

  /// Adds thin-film iridescence and multiple-scattering compensation to a Fresnel term. The film's colour is computed
  /// once, for the viewer's angle.
  template <typename Context>
  TWINRAY_HD Schlick with_film_and_compensation(const Context& context, Schlick fresnel, GlossAlbedo albedo) const {
    if (const float coverage = context.fraction(iridescence); coverage > 0) {
      const float thickness = least_film_thickness + context.value(film_thickness_range);
      const Rgb film = thin_film_reflectance(context.to_viewer.z, film_ior, thickness, fresnel.head_on);
      fresnel = fresnel * Rgb(1 - coverage) + Schlick{film, film} * Rgb(coverage);
    }
    return context.compensates() ? fresnel * albedo.gain(fresnel.average()) : fresnel;
  }

  /// Makes the lobe for transmission through a solid. Where eta is 1 or more, the specular lobe accounts for
  /// reflection, and this one only refracts. Light crosses twice, so each crossing has the square root of the colour.
  template <typename Context>
  TWINRAY_HD static DielectricLobe refraction_lobe(const Context& context, Microfacets facets, float eta, Rgb base,
                                                   float share) {
    if (share == 0) return {.eta = 1, .albedo = 0};
    facets = DielectricLobe::facets_for(eta, facets);
    const GlassAlbedo albedo = context.albedos().glass(facets, eta, context.to_viewer.z);
    const float scattered = max(eta < 1 ? albedo.total() : albedo.transmitted, 1e-4f);
    const float scale = share * (context.compensates() ? 1 : albedo.total()) / scattered;
    return {context.to_viewer,        facets, eta, Rgb(eta < 1 ? scale : 0), sqrt(base) * scale, share,
            context.scales_radiance()};
  }
};

}  // namespace twinray::kernel
