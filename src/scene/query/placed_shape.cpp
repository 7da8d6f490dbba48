#include "scene/query/placed_shape.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <unordered_map>
#include <unordered_set>

namespace twinray {
namespace {

bool is_axis_aligned(const Affine& transform) {
  const glm::dmat3& axes = transform.linear;
  return axes == Affine::scaling({axes[0].x, axes[1].y, axes[2].z}).linear;
}

}  // namespace

Affine Trajectory::at(Moment moment) const {
  const Affine inner = node != nullptr ? before * to_affine(node->motion->at(moment, node->transform)) : before;
  return outer ? outer->at(moment) * inner : inner;
}

bool PlacedShape::is_collapsed() const {
  // The determinant over a column pair's area is the thickness across that pair. Floats must be able to invert it.
  constexpr double thinnest = 1e-12;
  const glm::dmat3& axes = world_from_shape.linear;
  const DVec3 lengths(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  const double largest_face = max(lengths.x * lengths.y, max(lengths.y * lengths.z, lengths.z * lengths.x));
  return !(abs(world_from_shape.determinant()) > thinnest * largest_face);
}

Bounds PlacedShape::bounds() const {
  if (mesh != nullptr) return world_from_shape.bounds((*mesh)->bounds());
  const glm::dmat3 rows = glm::transpose(world_from_shape.linear);
  const DVec3 radii(analytic->support(rows[0]), analytic->support(rows[1]), analytic->support(rows[2]));
  return {world_from_shape.translation - radii, world_from_shape.translation + radii};
}

PlacedShape::TriangleStats PlacedShape::measure_triangles() const {
  if ((*mesh)->has_curves()) return {bounds()};
  const auto add = [&](const tbb::blocked_range<uint32_t>& range, TriangleStats found) {
    for (uint32_t index = range.begin(); index < range.end(); ++index) {
      const Triangle own = (*mesh)->triangle(index);
      if (!own.is_usable()) continue;
      const Triangle placed = world_from_shape.triangle(own);
      found.bounds.extend(placed.bounds());
      if (!placed.is_usable()) ++found.degenerate;
    }
    return found;
  };
  const auto join = [](TriangleStats first, const TriangleStats& second) {
    first.bounds.extend(second.bounds);
    return TriangleStats{first.bounds, first.degenerate + second.degenerate};
  };
  return tbb::parallel_deterministic_reduce(tbb::blocked_range(0U, (*mesh)->triangle_count(), 2048), TriangleStats{},
                                            add, join);
}

std::vector<bool> find_sole_placements(std::span<const PlacedShape> shapes) {
  // All quads share one mesh, as do all boxes. So those are told apart by their nodes, and by their places in a group.
  const auto is_unit = [](const PlacedShape& shape) { return shape.mesh == &unit_quad() || shape.mesh == &unit_box(); };
  const auto identity = [&](const PlacedShape& shape) {
    return is_unit(shape) ? static_cast<uintptr_t>(shape.node) * 2 + 1 : reinterpret_cast<uintptr_t>(shape.mesh->get());
  };
  const auto contents = [&](size_t index) -> std::optional<uint64_t> {
    const PlacedShape& shape = shapes[index];
    const uint64_t hash = (*shape.mesh)->geometry_hash();
    if (!is_unit(shape)) return hash;
    return shape.group < PlacedShape::opened_model ? std::optional(hash + (index - shape.group)) : std::nullopt;
  };

  std::unordered_map<uintptr_t, uint32_t> uses;
  std::unordered_map<uint64_t, std::optional<uint32_t>> only_groups;
  for (size_t index = 0; index < shapes.size(); ++index) {
    const PlacedShape& shape = shapes[index];
    if (shape.mesh == nullptr) continue;
    ++uses[identity(shape)];
    if (const std::optional<uint64_t> key = contents(index)) {
      std::optional<uint32_t>& only_group = only_groups.try_emplace(*key, shape.group).first->second;
      if (only_group != shape.group) only_group.reset();
    }
  }

  std::vector<bool> is_sole(shapes.size());
  for (size_t index = 0; index < shapes.size(); ++index) {
    const PlacedShape& shape = shapes[index];
    if (shape.mesh == nullptr || shape.trajectory || shape.is_dynamic || !(*shape.mesh)->keys().empty() ||
        (*shape.mesh)->has_curves())
      continue;
    const std::optional<uint64_t> key = contents(index);
    is_sole[index] = uses[identity(shape)] == 1 && (!key || only_groups[*key].has_value());
  }
  return is_sole;
}

Bounds bounds_of(const Placements& placements) {
  Bounds bounds;
  std::unordered_set<const Mesh*> seen;
  for (const PlacedShape& shape : placements.shapes) {
    if (!shape.is_drawn()) continue;
    const bool is_worth_visiting =
        shape.mesh != nullptr && !is_axis_aligned(shape.world_from_shape) && seen.insert(shape.mesh->get()).second;
    bounds.extend(is_worth_visiting ? shape.measure_triangles().bounds : shape.bounds());
  }
  return bounds;
}

}  // namespace twinray
