#include "scene/query/refinement.h"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "base/error.h"

namespace twinray {
namespace {

/// A displaced shape that is given no level is subdivided up to this many triangles.
constexpr uint64_t automatic_triangles = 1U << 19;

}  // namespace

uint64_t Refinement::triangles() const {
  const MeshData& mesh = cage->data();
  if (levels == 0) return mesh.indices.size();
  const uint64_t faces = mesh.polygon_sizes.empty() ? mesh.indices.size() : mesh.polygon_sizes.size();
  return (mesh.indices.size() + 2 * faces) << (2 * levels - 1);
}

std::optional<Refinement> refinement_of(const Scene& scene, const PlacedShape& shape) {
  const Material* material = shape.material ? &scene.material(*shape.material) : nullptr;
  const bool is_displaced = material != nullptr && !material->displacement.is_always(0);
  const auto [levels, crease_angle] = shape.subdivision;
  if (!is_displaced && (levels.value_or(0) == 0 || shape.mesh == nullptr)) return std::nullopt;
  if (!shape.is_drawn() || scene.node(shape.node).deformation ||
      (shape.mesh != nullptr && (*shape.mesh)->triangle_count() == 0))
    return std::nullopt;

  // A shape's own rims stay sharp, and without a level only the displacement changes a mesh's form.
  const float usual_angle = shape.mesh == nullptr ? 30 : (levels ? 180 : 0);
  Refinement refinement{shape.mesh != nullptr ? *shape.mesh : mapped_tessellation_of(*shape.analytic),
                        levels.value_or(10), crease_angle.value_or(usual_angle), is_displaced ? material : nullptr};
  while (!levels && refinement.levels > 0 && refinement.triangles() > automatic_triangles) --refinement.levels;
  return refinement;
}

void check_refinements(const Scene& scene, std::span<const PlacedShape> shapes) {
  std::set<std::tuple<const Mesh*, uint32_t, float, const Material*, std::optional<NodeId>>> seen;
  uint64_t triangles = 0;
  for (const PlacedShape& shape : shapes) {
    const std::optional<Refinement> refinement = refinement_of(scene, shape);
    if (!refinement) continue;
    const auto& [cage, levels, crease_angle, material] = *refinement;
    if (!seen.emplace(cage.get(), levels, crease_angle, material,
                      material != nullptr ? std::optional(shape.node) : std::nullopt)
             .second)
      continue;
    triangles += refinement->triangles();
    if (triangles > limits::subdivided_triangles) {
      throw InputError(
          fmt::format("subdividing node \"{}\" brings the scene to {} triangles, over the limit of {} for subdivision",
                      scene.node(shape.node).name, triangles, limits::subdivided_triangles));
    }
  }
}

}  // namespace twinray
