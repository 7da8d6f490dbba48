#include "render/flatten/shading/bsdfs.h"

#include "render/flatten/shading/materials.h"

namespace twinray {
namespace {

using Flat = kernel::Material;
using kernel::KernelFeatures;

/// Returns whether it is a mirror everywhere.
bool convert(const MicrofacetParams& finish, const Textured<float>& roughness, const Slots& slots, Flat& flat) {
  const bool is_isotropic = finish.anisotropy.is_always(0);
  flat.microfacet = {
      slots(roughness), slots(finish.anisotropy), slots(finish.anisotropy_rotation),
      slots.vectors(finish.anisotropy_map),
      finish.distribution == Distribution::ggx ? kernel::Distribution::ggx : kernel::Distribution::beckmann};
  flat.microfacet.rotation_turns.value /= 360;
  if (!is_isotropic) flat.flags |= Flat::anisotropic;
  if (finish.multiple_scattering) flat.flags |= Flat::multiple_scattering;
  return is_isotropic && roughness.is_always(0);
}

BsdfTraits convert(const Diffuse& diffuse, const Slots& slots, Flat& flat) {
  flat.set(kernel::Diffuse{slots(diffuse.color)});
  return {KernelFeatures::basic};
}

BsdfTraits convert(const Conductor& conductor, const Slots& slots, Flat& flat) {
  const std::optional<ComplexIor> ior = conductor.ior();
  flat.set(kernel::Conductor{slots(conductor.color), ior ? ior->eta : Rgb(0), ior ? ior->k : Rgb(0), ior ? 1U : 0U});
  if (convert(conductor, conductor.roughness, slots, flat)) flat.flags |= Flat::specular;
  return {flat.is(Flat::specular) && !ior ? KernelFeatures::basic : KernelFeatures::general_materials};
}

BsdfTraits convert(const Dielectric& dielectric, const Slots& slots, Flat& flat) {
  flat.flags |= Flat::transmitting;
  if (convert(dielectric, dielectric.roughness, slots, flat)) flat.flags |= Flat::specular;
  if (dielectric.thin) {
    flat.set(kernel::ThinGlass{slots(dielectric.color), slots(dielectric.specular_color), dielectric.ior});
    return {};
  }
  flat.set(kernel::Glass{slots(dielectric.color), slots(dielectric.specular_color), dielectric.ior});
  if (dielectric.color.is_always(Rgb(1))) flat.flags |= Flat::null_if_index_matched;
  return {flat.is(Flat::specular) ? KernelFeatures::basic : KernelFeatures::general_materials, dielectric.ior};
}

BsdfTraits convert(const Plastic& plastic, const Slots& slots, Flat& flat) {
  flat.set(kernel::Plastic{slots(plastic.color), slots(plastic.specular_color), plastic.ior,
                           plastic.nonlinear ? 1U : 0U, plastic.coat_depth, static_cast<float>(plastic.base_bounces)});
  convert(plastic, plastic.roughness, slots, flat);
  const bool absorbs = plastic.coat_depth > 0 || plastic.base_bounces > 0;
  return {KernelFeatures::general_materials | (absorbs ? KernelFeatures::absorbing_coat : KernelFeatures::basic)};
}

BsdfTraits convert(const Principled& principled, const Slots& slots, Flat& flat) {
  const Textured<float>& thickness = principled.film_thickness;
  const float least_thickness = thickness.texture ? principled.film_thickness_min : 0;
  flat.set(kernel::Principled{.color = slots(principled.color),
                              .specular_color = slots(principled.specular_color),
                              .sheen = slots(principled.sheen),
                              .metallic = slots(principled.metallic),
                              .specular = slots(principled.specular),
                              .transmission = slots(principled.transmission),
                              .sheen_roughness = slots(principled.sheen_roughness),
                              .clearcoat = slots(principled.clearcoat),
                              .clearcoat_roughness = slots(principled.clearcoat_roughness),
                              .iridescence = slots(principled.iridescence),
                              .film_thickness_range = slots({thickness.value - least_thickness, thickness.texture}),
                              .clearcoat_normal_map = {slots.vectors(principled.clearcoat_normal_map),
                                                       Vec2(principled.clearcoat_normal_strength)},
                              .ior = principled.ior,
                              .film_ior = principled.film_ior,
                              .least_film_thickness = least_thickness,
                              .is_thin = principled.thin ? 1U : 0U});
  convert(principled, principled.roughness, slots, flat);
  if (!principled.clearcoat.is_always(0)) flat.flags |= Flat::coated;
  if (principled.transmission.is_always(0)) return {};
  flat.flags |= Flat::transmitting;
  return {.solid_ior = principled.thin ? std::nullopt : std::optional(principled.ior)};
}

BsdfTraits convert(const Mix& mix, const Slots& slots, Flat& flat) {
  flat.set(kernel::Mix{slots(mix.amount), material_index(mix.first), material_index(mix.second)});
  if (mix.by_side) flat.flags |= Flat::by_side;
  return {};
}

}  // namespace

BsdfTraits flatten_bsdf(const BsdfParams& bsdf_params, const Slots& slots, Flat& flat) {
  return std::visit([&](const auto& kind) { return convert(kind, slots, flat); }, bsdf_params);
}

}  // namespace twinray
