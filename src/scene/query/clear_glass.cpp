#include "scene/query/clear_glass.h"

#include <unordered_set>

namespace twinray {
namespace {

/// Whether a roughness may be so low that the kernels treat the surface as a perfect mirror.
bool may_be_smooth(const Textured<float>& roughness) { return roughness.texture || roughness.value <= 0.01f; }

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

/// Whether an analytic shape has flat faces, as a disk and a cylinder do. Its profile then starts out level.
bool has_flat_faces(const AnalyticShape& shape) { return shape.profile(0).y == shape.profile(0.1f).y; }

}  // namespace

Clearness clearness_of(const BsdfParams& bsdf_params) {
  const auto of = [](const auto& glass) {
    if (!may_be_smooth(glass.roughness)) return Clearness::none;
    return glass.thin ? Clearness::thin_wall : Clearness::solid;
  };
  if (const auto* dielectric = std::get_if<Dielectric>(&bsdf_params))
    return dielectric->color.is_always(Rgb(0)) ? Clearness::none : of(*dielectric);
  const auto* principled = std::get_if<Principled>(&bsdf_params);
  return principled != nullptr && !principled->transmission.is_always(0) ? of(*principled) : Clearness::none;
}

ClearGlass find_clear_glass(const Scene& scene, const Placements& placements) {
  ClearGlass found;
  std::unordered_set<const Mesh*> examined;
  for (const PlacedShape& shape : placements.shapes) {
    if (!shape.material || !shape.visible) continue;
    const Material& material = scene.material(*shape.material);
    const auto has = [&](Clearness kind) {
      return scene.any_part(material, [&](const Material& part) { return clearness_of(part.bsdf_params) == kind; });
    };
    found.has_thin_walls = found.has_thin_walls || has(Clearness::thin_wall);

    // The boundary of a medium is no glass: shadow rays pass it as a null surface.
    const auto* dielectric = std::get_if<Dielectric>(&material.bsdf_params);
    const bool is_null = dielectric != nullptr && dielectric->ior == 1 && dielectric->color.is_always(Rgb(1));
    if (found.has_panes || is_null || !has(Clearness::solid)) continue;
    found.has_solids = true;
    found.has_panes = shape.mesh == nullptr ? has_flat_faces(*shape.analytic)
                                            : examined.insert(shape.mesh->get()).second && has_flat_faces(**shape.mesh);
  }
  return found;
}

}  // namespace twinray
