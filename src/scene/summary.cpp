#include "scene/summary.h"

#include <fmt/format.h>

#include "scene/placement.h"

namespace twinray {

SceneSummary summarize(const Scene& scene) {
  const Placements placements = place(scene);
  SceneSummary summary{
      .materials = scene.materials().size(), .lights = placements.lights.size(), .bounds = bounds_of(placements)};
  if (!is_zero(scene.environment.color * scene.environment.strength)) ++summary.lights;

  uint64_t collapsed_shapes = 0;
  uint64_t unusable_triangles = 0;
  for (const PlacedShape& shape : placements.shapes) {
    if (!shape.visible) continue;
    ++summary.shapes;
    if (const auto* mesh = std::get_if<SharedMesh>(&scene.node(shape.node).shape.value())) {
      summary.triangles += (*mesh)->triangle_count();
      unusable_triangles += (*mesh)->unusable_count();
    }
    if (shape.is_collapsed()) {
      ++collapsed_shapes;
    } else if (shape.material && !is_zero(scene.material(*shape.material).emission)) {
      ++summary.lights;
    }
  }

  const auto warn = [&](uint64_t count, std::string_view thing, std::string_view reason) {
    if (count != 0)
      summary.warnings.push_back(fmt::format("dropped {} {}{} {}", count, thing, count == 1 ? "" : "s", reason));
  };
  warn(unusable_triangles, "triangle", "with no area or a corner that is not a number");
  warn(collapsed_shapes, "shape", "with a scale or size of zero");
  return summary;
}

}  // namespace twinray
