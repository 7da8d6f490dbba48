#include "scene/query/glass.h"

#include <algorithm>
#include <utility>

namespace twinray {
namespace {

/// Up to this roughness the kernels treat a surface as perfectly smooth.
constexpr float smooth_roughness = 0.01f;

/// Above this roughness, glass spreads a small light so widely that BSDF sampling finds it.
constexpr float frosted_roughness = 0.33f;

/// The part of a BSDF that lets light through.
struct Transmission {
  const Textured<float>& roughness;
  bool is_thin;
};

std::optional<Transmission> transmission_of(const BsdfParams& bsdf_params) {
  const auto* dielectric = std::get_if<Dielectric>(&bsdf_params);
  if (dielectric != nullptr && !dielectric->color.is_always(Rgb(0)))
    return Transmission{dielectric->roughness, dielectric->thin};
  const auto* principled = std::get_if<Principled>(&bsdf_params);
  if (principled != nullptr && !principled->transmission.is_always(0))
    return Transmission{principled->roughness, principled->thin};
  const auto* disney = std::get_if<Disney>(&bsdf_params);
  if (disney != nullptr && !disney->transmission.is_always(0)) return Transmission{disney->roughness, disney->thin};
  return std::nullopt;
}

bool is_invisible_boundary(const Material& material) {
  const auto* dielectric = std::get_if<Dielectric>(&material.bsdf_params);
  return dielectric != nullptr && !dielectric->thin && dielectric->ior == 1 && dielectric->color.is_always(Rgb(1));
}

/// Widens the range of the blur by that of one BSDF. A thin wall deflects light as a mirror does, by twice the
/// microfacets' slope. The two faces of a solid sheet deflect it by less than that slope, except at grazing angles.
void add_blur(const Transmission& transmission, bool is_bumpy, GlassTraits& traits) {
  const auto& [roughness, is_thin] = transmission;
  const float least = roughness.texture ? smooth_roughness : roughness.value;
  const float most = is_bumpy && !is_thin ? frosted_roughness : min(roughness.value, frosted_roughness);
  if (least > frosted_roughness || most < smooth_roughness) return;
  traits.least_blur = min(traits.least_blur, square(max(least, smooth_roughness)) * (is_thin ? 1 : 0.4f));
  traits.most_blur = max(traits.most_blur, square(most) * (is_thin ? 2.5f : 1.5f));
}

GlassTraits traits_of(const Scene& scene, const Material& material) {
  GlassTraits traits;
  if (is_invisible_boundary(material)) return traits;
  const auto is_bumpy = [](const Material& part) { return part.normal_map || part.bump.texture; };
  scene.any_part(material, [&](const Material& part) {
    if (const auto transmission = transmission_of(part.bsdf_params)) {
      const Clearness clearness = clearness_of(part.bsdf_params);
      traits.is_clear_wall = traits.is_clear_wall || clearness == Clearness::thin_wall;
      traits.is_clear_solid = traits.is_clear_solid || clearness == Clearness::solid;
      traits.refracts = traits.refracts || !transmission->is_thin;
      add_blur(*transmission, is_bumpy(part) || is_bumpy(material), traits);
    }
    return false;
  });
  return traits;
}

/// Whether a mesh may have a pane, which it does not if less than 1% of its area is shaded flat. Looking for panes
/// slows shadow rays, so a scene whose glass is all curved does without.
bool has_flat_faces(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  if (data.normals.empty()) return true;
  double balance = 0;
  for (uint32_t index = 0; index < mesh.triangle_count(); ++index) {
    if (!mesh.triangle(index).is_usable()) continue;
    const auto normal_at = [&](int corner) { return normalize_or(data.normals[data.indices[index][corner]], Vec3(0)); };
    const bool is_flat = length(normal_at(1) - normal_at(0)) + length(normal_at(2) - normal_at(0)) < 0.004f;
    balance += length(mesh.triangle(index).area_normal()) * (is_flat ? 99.0 : -1.0);
  }
  return balance >= 0;
}

}  // namespace

Clearness clearness_of(const BsdfParams& bsdf_params) {
  const auto transmission = transmission_of(bsdf_params);
  if (!transmission || std::holds_alternative<Disney>(bsdf_params) ||
      (!transmission->roughness.texture && transmission->roughness.value > smooth_roughness))
    return Clearness::none;
  return transmission->is_thin ? Clearness::thin_wall : Clearness::solid;
}

std::vector<GlassTraits> glass_traits_of(const Scene& scene) {
  std::vector<GlassTraits> traits(scene.materials().size());
  std::ranges::transform(scene.materials(), traits.begin(),
                         [&](const Material& material) { return traits_of(scene, material); });
  return traits;
}

SceneGlass GlassFinder::find(const Placements& placements, std::span<const GlassTraits> materials) {
  const std::map<SharedMesh, bool> known = std::exchange(has_flat_faces_, {});
  const auto is_flat = [&](const PlacedShape& shape) {
    if (shape.mesh == nullptr) return shape.analytic->has_flat_faces();
    const auto [entry, is_new] = has_flat_faces_.try_emplace(*shape.mesh);
    if (is_new) entry->second = known.contains(*shape.mesh) ? known.at(*shape.mesh) : has_flat_faces(**shape.mesh);
    return entry->second;
  };

  SceneGlass found;
  std::vector<PlacedSolid> solids;
  for (const PlacedShape& shape : placements.shapes) {
    if (!shape.material) continue;
    const GlassTraits& traits = materials[static_cast<size_t>(*shape.material)];
    if (!traits.is_glass() || (shape.mesh != nullptr && (*shape.mesh)->has_curves()) || !shape.is_drawn() ||
        shape.own_bounds().is_empty())
      continue;
    const bool is_flat_solid = traits.refracts && is_flat(shape);
    found.shapes.push_back({&shape, traits, is_flat_solid});
    if (shape.mesh != nullptr ? traits.refracts : is_flat_solid)
      solids.push_back(
          {shape.mesh != nullptr ? *shape.mesh : tessellation_of(*shape.analytic), shape.world_from_shape});
    found.has_thin_walls = found.has_thin_walls || traits.is_clear_wall;
    found.has_solids = found.has_solids || traits.is_clear_solid;
    found.has_panes = found.has_panes || (traits.is_clear_solid && is_flat_solid);
  }
  if (solids != solids_) has_touching_solids_ = has_touching_solids(solids);
  solids_ = std::move(solids);
  found.has_touching_solids = has_touching_solids_;
  return found;
}

}  // namespace twinray
