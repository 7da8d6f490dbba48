#include "render/flatten/shading/bsdfs.h"

#include "render/flatten/shading/materials.h"

namespace twinray {
namespace {

using Flat = kernel::Material;
using kernel::KernelFeatures;

/// Converts the microfacet parameters, and returns whether the surface is perfectly smooth everywhere.
bool convert(const MicrofacetParams& microfacet, const Textured<float>& roughness, const ParamFlattener& flatten_param,
             Flat& flat) {
  const bool is_isotropic = microfacet.anisotropy.is_always(0);
  flat.microfacet = {
      flatten_param(roughness), flatten_param(microfacet.anisotropy), flatten_param(microfacet.anisotropy_rotation),
      flatten_param.vector_texture(microfacet.anisotropy_map),
      microfacet.distribution == Distribution::ggx ? kernel::Distribution::ggx : kernel::Distribution::beckmann};
  flat.microfacet.rotation_turns.value /= 360;
  if (!is_isotropic) flat.flags |= Flat::anisotropic;
  if (microfacet.multiple_scattering) flat.flags |= Flat::multiple_scattering;
  return is_isotropic && roughness.is_always(0);
}

BsdfTraits convert(const Diffuse& diffuse, const ParamFlattener& flatten_param, Flat& flat) {
  flat.set(kernel::Diffuse{flatten_param(diffuse.color)});
  return {KernelFeatures::basic};
}

/// Returns a layered BSDF with this coat, over a black, diffuse base.
kernel::Layered layered_with(const CoatMedium& coat, float ior, const ParamFlattener& flatten_param) {
  constexpr float longest_walk = 256;
  const float bounces = coat.base_bounces > 0 ? clamp(coat.base_bounces, 0.5f, longest_walk) : longest_walk;
  const kernel::TexturedValue<float> zero = flatten_param(Textured<float>(0));
  return {.base = kernel::Layered::Base::diffuse,
          .coat_roughness = zero,
          .coat_anisotropy = zero,
          .coat_ior = max(ior, 1.001f),
          .coat_depth = coat.coat_depth,
          .coat_albedo = flatten_param(coat.coat_albedo),
          .coat_phase = coat.coat_phase,
          .most_events = static_cast<uint32_t>(2 * bounces),
          .has_pbrt_estimator = coat.pbrt_estimator ? 1U : 0U};
}

/// Of the diffuse light that goes up through a smooth coat and is reflected back down, returns the share that is not
/// absorbed.
float round_trip_transmittance(float depth, float ior) {
  constexpr int steps = 256;
  float reflected = 0;
  float kept = 0;
  for (int step = 0; step < steps && depth > 0; ++step) {
    const float cosine = (static_cast<float>(step) + 0.5f) / steps;
    const float weight = kernel::Fresnel(cosine, 1 / ior).reflectance * cosine;
    reflected += weight;
    kept += weight * portable::exp(-2 * depth / cosine);
  }
  return reflected > 0 ? kept / reflected : 1;
}

BsdfTraits convert(const Conductor& conductor, const ParamFlattener& flatten_param, Flat& flat) {
  const std::optional<ComplexIor> ior = conductor.ior();
  const kernel::Conductor bare{flatten_param(conductor.color), ior ? ior->eta : Rgb(0), ior ? ior->k : Rgb(0),
                               ior ? 1U : 0U};
  const bool is_smooth = convert(conductor, conductor.roughness, flatten_param, flat);
  if (conductor.coat_ior > 1) {
    using enum kernel::Layered::Base;
    kernel::Layered layered = layered_with(conductor, conductor.coat_ior, flatten_param);
    layered.base = ior ? metal_by_ior : metal_by_color;
    layered.color = bare.color;
    layered.eta = bare.eta;
    layered.k = bare.k;
    layered.coat_roughness = flatten_param(conductor.coat_roughness);
    layered.coat_anisotropy = flatten_param(conductor.coat_anisotropy);
    flat.set(layered);
    if (!conductor.coat_anisotropy.is_always(0)) {
      flat.flags |= Flat::anisotropic;
    } else if (is_smooth && conductor.coat_roughness.is_always(0) && !conductor.scatters()) {
      flat.flags |= Flat::specular;
    }
    return {KernelFeatures::special_bsdfs};
  }
  flat.set(bare);
  if (is_smooth) flat.flags |= Flat::specular;
  return {flat.is(Flat::specular) && !ior ? KernelFeatures::basic : KernelFeatures::general_materials};
}

BsdfTraits convert(const Dielectric& dielectric, const ParamFlattener& flatten_param, Flat& flat) {
  flat.flags |= Flat::transmitting;
  if (convert(dielectric, dielectric.roughness, flatten_param, flat)) flat.flags |= Flat::specular;
  if (dielectric.thin) {
    flat.set(
        kernel::ThinGlass{flatten_param(dielectric.color), flatten_param(dielectric.specular_color), dielectric.ior});
    return {};
  }
  flat.set(kernel::Glass{flatten_param(dielectric.color), flatten_param(dielectric.specular_color), dielectric.ior});
  flat.dispersion = dielectric.ior != 1 ? dielectric.dispersion : 0;
  if (dielectric.color.is_always(Rgb(1))) flat.flags |= Flat::null_if_index_matched;
  return {flat.is(Flat::specular) ? KernelFeatures::basic : KernelFeatures::general_materials, dielectric.ior};
}

BsdfTraits convert(const Plastic& plastic, const ParamFlattener& flatten_param, Flat& flat) {
  if (plastic.is_layered()) {
    kernel::Layered layered = layered_with(plastic, plastic.ior, flatten_param);
    layered.color = flatten_param(plastic.color);
    flat.set(layered);
    convert(plastic, plastic.roughness, flatten_param, flat);
    return {KernelFeatures::special_bsdfs};
  }
  flat.set(kernel::Plastic{flatten_param(plastic.color), flatten_param(plastic.specular_color), plastic.ior,
                           plastic.nonlinear ? 1U : 0U, plastic.coat_depth,
                           round_trip_transmittance(plastic.coat_depth, plastic.ior), plastic.base_bounces});
  convert(plastic, plastic.roughness, flatten_param, flat);
  const bool absorbs = plastic.coat_depth > 0 || plastic.base_bounces > 0;
  return {KernelFeatures::general_materials | (absorbs ? KernelFeatures::absorbing_coat : KernelFeatures::basic)};
}

BsdfTraits convert(const Principled& principled, const ParamFlattener& flatten_param, Flat& flat) {
  const Textured<float>& thickness = principled.film_thickness;
  const float min_thickness = thickness.texture ? principled.film_thickness_min : 0;
  flat.set(
      kernel::Principled{.color = flatten_param(principled.color),
                         .specular_color = flatten_param(principled.specular_color),
                         .sheen = flatten_param(principled.sheen),
                         .metallic = flatten_param(principled.metallic),
                         .specular = flatten_param(principled.specular),
                         .transmission = flatten_param(principled.transmission),
                         .sheen_roughness = flatten_param(principled.sheen_roughness),
                         .clearcoat = flatten_param(principled.clearcoat),
                         .clearcoat_roughness = flatten_param(principled.clearcoat_roughness),
                         .iridescence = flatten_param(principled.iridescence),
                         .film_thickness_range = flatten_param({thickness.value - min_thickness, thickness.texture}),
                         .clearcoat_normal_map = {flatten_param.vector_texture(principled.clearcoat_normal_map),
                                                  Vec2(principled.clearcoat_normal_strength)},
                         .ior = principled.ior,
                         .film_ior = principled.film_ior,
                         .least_film_thickness = min_thickness,
                         .is_thin = principled.thin ? 1U : 0U,
                         .subsurface = flatten_param(principled.subsurface),
                         .diffuse_transmission = flatten_param(principled.diffuse_transmission),
                         .diffuse_transmission_color = flatten_param(principled.diffuse_transmission_color),
                         .subsurface_radius = principled.subsurface_radius});
  convert(principled, principled.roughness, flatten_param, flat);
  if (!principled.clearcoat.is_always(0)) flat.flags |= Flat::coated;
  BsdfTraits traits;
  if (!principled.subsurface.is_always(0)) {
    flat.flags |= Flat::subsurface;
    traits.features |= KernelFeatures::subsurface;
  }
  if (!principled.diffuse_transmission.is_always(0)) {
    flat.flags |= Flat::transmitting | Flat::translucent;
    traits.features |= KernelFeatures::special_bsdfs;
  }
  if (!principled.transmission.is_always(0)) flat.flags |= Flat::transmitting;
  if (principled.encloses_solid()) {
    traits.solid_ior = principled.ior;
    flat.dispersion = principled.dispersion;
  }
  return traits;
}

/// The polynomials are the fits of Chiang et al. (2016), and the pigments' absorption is from d'Eon et al. (2011).
BsdfTraits convert(const Hair& hair, const ParamFlattener& flatten_param, Flat& flat) {
  constexpr float smoothest = 0.02f;
  const float along = max(hair.roughness, smoothest);
  const float around = max(hair.radial_roughness, smoothest);
  float depth = 0;
  for (const float coefficient : {0.245f, 5.574f, -10.73f, 2.532f, -0.215f, 5.969f})
    depth = depth * around + coefficient;

  Textured<Rgb> color = hair.color;
  if (hair.eumelanin || hair.pheomelanin || hair.absorption) {
    const Rgb absorption = hair.absorption.value_or(Rgb(0)) + Rgb(0.419f, 0.697f, 1.37f) * hair.eumelanin.value_or(0) +
                           Rgb(0.187f, 0.4f, 1.05f) * hair.pheomelanin.value_or(0);
    color = kernel::transmittance_of(sqrt(absorption) * depth);
  }
  flat.set(
      kernel::Hair{flatten_param(color),
                   depth,
                   {square(0.726f * along + 0.812f * square(along) + 3.7f * portable::pow(along, 20)),
                    sqrt(pi / 8) * (0.265f * around + 1.194f * square(around) + 5.372f * portable::pow(around, 22)),
                    hair.tilt / 360, hair.ior}});
  convert({}, along, flatten_param, flat);
  flat.flags |= Flat::anisotropic | Flat::transmitting | Flat::translucent;
  return {KernelFeatures::special_bsdfs};
}

BsdfTraits convert(const Disney& disney, const ParamFlattener& flatten_param, Flat& flat) {
  convert({}, disney.roughness, flatten_param, flat);
  flat.set(kernel::Disney{flatten_param(disney.color), flat.microfacet.roughness, flatten_param(disney.anisotropy),
                          flatten_param(disney.metallic), flatten_param(disney.specular_tint),
                          flatten_param(disney.sheen), flatten_param(disney.sheen_tint), flatten_param(disney.flatness),
                          flatten_param(disney.clearcoat), flatten_param(disney.clearcoat_gloss),
                          flatten_param(disney.transmission), flatten_param(disney.diffuse_transmission), disney.ior,
                          disney.thin ? 1U : 0U});
  if (!disney.anisotropy.is_always(0)) flat.flags |= Flat::anisotropic;
  if (!disney.transmission.is_always(0)) flat.flags |= Flat::transmitting;
  if (disney.thin && !disney.diffuse_transmission.is_always(0)) flat.flags |= Flat::transmitting | Flat::translucent;
  return {KernelFeatures::special_bsdfs, disney.encloses_solid() ? std::optional(disney.ior) : std::nullopt};
}

BsdfTraits convert(const Mix& mix, const ParamFlattener& flatten_param, Flat& flat) {
  flat.set(kernel::Mix{flatten_param(mix.amount), material_index(mix.first), material_index(mix.second)});
  if (mix.by_side) flat.flags |= Flat::by_side;
  return {};
}

}  // namespace

BsdfTraits flatten_bsdf(const BsdfParams& bsdf_params, const ParamFlattener& flatten_param, Flat& flat) {
  return std::visit([&](const auto& kind) { return convert(kind, flatten_param, flat); }, bsdf_params);
}

}  // namespace twinray
