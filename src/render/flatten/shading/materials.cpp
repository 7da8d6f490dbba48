#include "render/flatten/shading/materials.h"

#include <algorithm>

#include "render/flatten/shading/bsdfs.h"
#include "render/tables/albedo_table.h"
#include "scene/query/glass.h"
#include "scene/query/limit_checks.h"

namespace twinray {
namespace {

using Flat = kernel::Material;
using kernel::HitFilterKind;
using kernel::KernelFeatures;

kernel::Medium flatten_medium(const std::optional<Medium>& medium) {
  return medium ? kernel::Medium{medium->absorption, medium->scattering, medium->anisotropy} : kernel::Medium{};
}

/// Converts the properties that do not depend on the BSDF: emission, opacity, bump and normal maps, and visibility.
void flatten_surface(const Material& material, const ParamFlattener& flatten_param, Flat& flat) {
  flat.emission = flatten_param(material.emission);
  flat.opacity = flatten_param(material.light_only ? Textured<float>(0) : material.opacity, TextureUse::opacity);
  flat.opacity_cutoff = material.opacity_cutoff;
  flat.normal_map = {flatten_param.vector_texture(material.normal_map), material.normal_strength,
                     material.normal_map_follows_v ? 0U : 1U};
  flat.bump = flatten_param(material.bump);
  flat.bump_strength = material.bump_strength;

  const auto set = [&](Flat::Flag flag, bool is_set) { flat.flags = is_set ? flat.flags | flag : flat.flags & ~flag; };
  set(Flat::emitting, !is_zero(flat.emission.value));
  set(Flat::emitting_both_sides, material.emits_both_sides);
  set(Flat::unlit, material.unlit || material.camera_only);
  set(Flat::camera_only, material.camera_only);
  set(Flat::one_sided, material.one_sided);
  set(Flat::culled, material.cull_back || !material.camera_visible);
  set(Flat::hidden_from_camera, !material.camera_visible);
  set(Flat::light_only, material.light_only);
  set(Flat::clear_wall, clearness_of(material.bsdf_params) == Clearness::thin_wall);
  set(Flat::clear_solid, clearness_of(material.bsdf_params) == Clearness::solid);
  set(Flat::cut_out, material.light_only || !material.opacity.is_always(1));
  set(Flat::normal_mapped, flat.normal_map.texture != kernel::none);
  set(Flat::bumped, flat.bump.texture != kernel::none);
  set(Flat::bump_scales, material.bump_scales);
  const bool has_bump = flat.is(Flat::normal_mapped) || flat.is(Flat::bumped);
  set(Flat::bump_clipped, has_bump && material.relief_model != BumpModel::conserving);
  set(Flat::bump_shadowed, has_bump && material.relief_model == BumpModel::shadowed);
  set(Flat::null_if_index_matched, flat.is(Flat::null_if_index_matched) && !material.one_sided);
}

/// Returns the microfacet alpha of a metal, which reflects nothing but its highlight, and nothing for other materials.
std::optional<float> alpha_of_metal(const Flat& flat) {
  const auto is_principled_metal = [](const kernel::Principled& it) {
    return it.metallic.value == 1 && it.metallic.texture == kernel::none && is_zero(it.sheen.value);
  };
  const bool is_coated_metal = flat.holds<kernel::Layered>() && flat.get<kernel::Layered>().is_metal();
  if (!flat.holds<kernel::Conductor>() && !is_coated_metal &&
      !(flat.holds<kernel::Principled>() && is_principled_metal(flat.get<kernel::Principled>())))
    return std::nullopt;
  const kernel::MicrofacetParams& microfacet = flat.microfacet;
  return kernel::Microfacets::of(microfacet.roughness.value, microfacet.anisotropy.value, microfacet.distribution)
      .alpha.x;
}

/// Returns the microfacet alpha of the highlight that guides light sampling, or 0 for none. Only a narrow one counts: a
/// wide one says less about which lights matter than the normal does.
float highlight_alpha_of(const Flat& flat) {
  constexpr float widest = 0.3f;
  const float alpha = flat.holds<kernel::Layered>() ? 0 : alpha_of_metal(flat).value_or(0);
  return alpha <= widest ? alpha : 0;
}

kernel::BsdfClass bsdf_class_of(const Flat& flat) {
  using enum kernel::BsdfClass;
  constexpr float least_rough_alpha = 0.15f;
  if (flat.is(Flat::transmitting)) return directional;
  if (const auto alpha = alpha_of_metal(flat)) return *alpha < least_rough_alpha ? directional : rough_metal;
  return flat.holds<kernel::Diffuse>() ? matte : layered;
}

class MaterialFlattener {
 public:
  MaterialFlattener(const Scene& scene, TextureStore& textures) : scene_(scene), textures_(textures) {
    volumes.push_back({.medium = flatten_medium(scene.environment.medium), .ior = 1});
    if (!volumes.front().medium.is_vacuum()) needs.features |= KernelFeatures::media;
    if (scene.environment.medium && scene.environment.medium->is_detailed()) need_detailed_media();
    add(default_material_);
    for (const Material& material : scene.materials()) add(material);
    for (uint32_t index = 0; index < materials.size(); ++index) complete(index);
    needs.volumes = static_cast<uint32_t>(volumes.size());
    if (!has(needs.features, KernelFeatures::subsurface)) return;
    needs.subsurface_exit_material = static_cast<uint32_t>(materials.size());
    add({.bsdf_params = Diffuse{Rgb(1)}});
  }

  std::vector<Flat> materials;
  std::vector<kernel::Volume> volumes;
  MaterialNeeds needs;

 private:
  void add(const Material& material) {
    const uint32_t textures_before = textures_.size();
    const size_t steps_before = textures_.step_count();
    Flat& flat = materials.emplace_back(Flat{});
    const ParamFlattener flatten_param(textures_, material.opacity.texture ? material.opacity.texture->image : nullptr);
    const BsdfTraits traits = flatten_bsdf(material.bsdf_params, flatten_param, flat);
    flatten_surface(material, flatten_param, flat);
    flat.highlight_alpha = highlight_alpha_of(flat);
    flat.flags |= static_cast<uint32_t>(bsdf_class_of(flat)) << Flat::class_shift;
    solid_iors_.push_back(traits.solid_ior);

    needs.features |= traits.features;
    has_graphs_.push_back(textures_.step_count() != steps_before);
    if (has_graphs_.back()) needs.features |= KernelFeatures::texture_graphs;
    if (flat.dispersion > 0) needs.features |= KernelFeatures::dispersion;
    if (textures_.size() != textures_before || flat.is(Flat::emitting_both_sides))
      needs.features |= KernelFeatures::general_materials;
    if (flat.is(Flat::unlit)) needs.features |= KernelFeatures::path_history;
    if (flat.is(Flat::bump_clipped)) needs.features |= KernelFeatures::clipped_bump;

    HitFilterKind filter = flat.is(Flat::cut_out) ? HitFilterKind::constant_alpha : HitFilterKind::accept_all;
    if (flat.opacity.texture != kernel::none || flat.is(Flat::camera_only)) filter = HitFilterKind::general;
    needs.other_ray_filter = std::max(needs.other_ray_filter, filter);
    needs.camera_ray_filter =
        std::max(needs.camera_ray_filter, flat.is(Flat::culled) ? HitFilterKind::general : filter);
    if (needs.camera_ray_filter != HitFilterKind::accept_all) needs.features |= KernelFeatures::alpha_test;
  }

  /// Whether test(index) holds for a material or for one that it mixes.
  bool any_part(uint32_t index, const auto& test) const {
    const Flat& flat = materials[index];
    if (test(index)) return true;
    return flat.holds<kernel::Mix>() &&
           (any_part(flat.get<kernel::Mix>().first, test) || any_part(flat.get<kernel::Mix>().second, test));
  }

  /// Sets the properties that also depend on the parts of a mix. All materials must have been added.
  void complete(uint32_t index) {
    const auto any_is = [&](Flat::Flag flag) {
      return any_part(index, [&](uint32_t part) { return materials[part].is(flag); });
    };
    Flat& flat = materials[index];
    const bool has_light = any_part(index, [&](uint32_t part) { return materials[part].is_light(); });
    if (any_is(Flat::emitting)) flat.flags |= has_light ? Flat::emitting : Flat::emitting | Flat::unlit;
    for (const Flat::Flag flag : {Flat::clear_wall, Flat::clear_solid, Flat::subsurface})
      flat.flags |= any_is(flag) ? flag : 0U;
    needs.meshes.push_back(
        {any_is(Flat::anisotropic) || any_part(index, [&](uint32_t part) { return has_normal_map(part); }),
         any_part(index, [&](uint32_t part) { return has_graphs_[part]; })});

    std::optional<float> ior;
    any_part(index, [&](uint32_t part) { return (ior = solid_iors_[part]).has_value(); });
    if (ior || (index > 0 && scene_.materials()[index - 1].medium))
      add_volume(scene_.materials()[index - 1], ior.value_or(1), flat);

    using enum kernel::Precedence;
    if (flat.is(Flat::emitting)) {
      flat.precedence = emitter;
    } else if (any_is(Flat::transmitting) || flat.is(Flat::subsurface)) {
      flat.precedence = flat.is(Flat::null_if_index_matched) && ior == 1 ? null_surface : transmitting;
    } else {
      flat.precedence = flat.is(Flat::cut_out) ? cut_out : opaque;
    }
  }

  bool has_normal_map(uint32_t index) const {
    const Flat& flat = materials[index];
    return flat.normal_map.texture != kernel::none ||
           (flat.holds<kernel::Principled>() &&
            flat.get<kernel::Principled>().clearcoat_normal_map.texture != kernel::none);
  }

  /// Adds the volume that a material encloses.
  void add_volume(const Material& material, float ior, Flat& flat) {
    flat.volume = static_cast<uint32_t>(volumes.size());
    volumes.push_back({flatten_medium(material.medium), ior, material.priority});
    const bool may_be_null_surface = material.priority > 0 || (flat.is(Flat::null_if_index_matched) && ior == 1);
    needs.null_surfaces = needs.null_surfaces || may_be_null_surface;
    if (may_be_null_surface || !volumes.back().medium.is_vacuum()) needs.features |= KernelFeatures::media;
    if (scene_.is_porous(material)) {
      flat.flags = (flat.flags & ~Flat::cut_out) | Flat::porous;
      need_detailed_media();
    }
    if (!material.medium || !material.medium->is_detailed()) return;
    flat.flags |= Flat::detailed_medium;
    need_detailed_media();
  }

  void need_detailed_media() {
    needs.features |= KernelFeatures::media | KernelFeatures::detailed_media;
    needs.null_surfaces = true;
  }

  const Scene& scene_;
  TextureStore& textures_;
  Material default_material_;
  std::vector<std::optional<float>> solid_iors_;
  std::vector<bool> has_graphs_;
};

}  // namespace

MaterialNeeds flatten_materials(const Scene& scene, TextureStore& textures, FlatArrays& arrays) {
  const MaterialFlattener flat(scene, textures);
  // The first volume is the environment's.
  if (has(flat.needs.features, KernelFeatures::media)) check_solid_count(flat.volumes.size() - 1);
  arrays.materials.assign(flat.materials);
  arrays.volumes.assign(flat.volumes);
  if (flat.needs.features != KernelFeatures::basic && arrays.albedos.size() == 0) arrays.albedos.assign(albedo_table());
  return flat.needs;
}

}  // namespace twinray
