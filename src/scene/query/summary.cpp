#include "scene/query/summary.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <unordered_map>

#include "scene/query/placement.h"

namespace twinray {
namespace {

uint64_t count_not_finite(const Mesh& mesh) {
  uint64_t count = 0;
  for (uint32_t index = 0; index < mesh.triangle_count() && count < mesh.unusable_count(); ++index) {
    const auto [a, b, c] = mesh.triangle(index);
    if (!is_finite(a) || !is_finite(b) || !is_finite(c)) ++count;
  }
  return count;
}

}  // namespace

SceneSummary summarize(const Scene& scene) {
  const Placements placements = place(scene);
  SceneSummary summary{
      .materials = scene.materials().size(), .lights = placements.lights.size(), .bounds = bounds_of(placements)};
  if (scene.environment.gives_light()) ++summary.lights;

  uint64_t collapsed_shapes = 0;
  uint64_t non_finite_triangles = 0;
  std::vector<const PlacedShape*> world_shapes;
  std::unordered_map<const Mesh*, uint64_t> non_finite_by_mesh;
  const std::vector<bool> in_world = find_sole_placements(placements.shapes);
  for (size_t index = 0; index < placements.shapes.size(); ++index) {
    const PlacedShape& shape = placements.shapes[index];
    if (!shape.visible) continue;
    ++summary.shapes;
    if (const auto* mesh = std::get_if<SharedMesh>(&scene.node(shape.node).shape.value())) {
      summary.triangles += (*mesh)->triangle_count();
      const auto [non_finite, is_new] = non_finite_by_mesh.try_emplace(mesh->get());
      if (is_new) non_finite->second = count_not_finite(**mesh);
      non_finite_triangles += non_finite->second;
      summary.empty_triangles += (*mesh)->unusable_count() - non_finite->second;
    }
    if (shape.is_collapsed()) {
      ++collapsed_shapes;
      continue;
    }
    if (in_world[index]) world_shapes.push_back(&shape);
    if (shape.material && scene.gives_light(*shape.material)) ++summary.lights;
  }

  std::atomic<uint64_t> degenerate_triangles = 0;
  tbb::parallel_for_each(
      world_shapes, [&](const PlacedShape* shape) { degenerate_triangles += shape->measure_triangles().degenerate; });

  const auto warn = [&](uint64_t count, std::string_view thing, std::string_view reason) {
    if (count != 0)
      summary.warnings.push_back(fmt::format("dropped {} {}{} {}", count, thing, count == 1 ? "" : "s", reason));
  };
  warn(non_finite_triangles, "triangle", "with a corner that is not a number");
  warn(degenerate_triangles, "triangle", "too small for floats at that size and place");
  warn(collapsed_shapes, "shape", "with a scale or size of zero");
  const auto is_bypassed = [&](const Material& material) {
    return material.medium && !material.opacity.is_always(1) && !scene.any_part(material, &Material::encloses_solid);
  };
  warn(std::ranges::count_if(scene.materials(), is_bypassed), "medium",
       "that rays miss where they pass by opacity; bound it by a dielectric with an ior of 1");
  return summary;
}

}  // namespace twinray
