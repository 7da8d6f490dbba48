#include "app/viewer/edit/curves.h"

#include <algorithm>

#include "base/error.h"

namespace twinray::viewer {
namespace {

struct StrandPlace {
  std::vector<uint32_t>::iterator count;
  uint32_t index;  ///< Of the point within the strand.
};

StrandPlace find_strand(MeshData& curves, uint32_t point) {
  auto count = curves.strands.counts.begin();
  for (; point >= *count; ++count) point -= *count;
  return {count, point};
}

/// Calls visit(array, first, last) with a point's items in each of the arrays that have some for every point.
void for_items_of_point(MeshData& curves, uint32_t point, auto visit) {
  const auto visit_items = [&](auto& array, ptrdiff_t channels) {
    if (!array.empty()) visit(array, array.begin() + point * channels, array.begin() + (point + 1) * channels);
  };
  visit_items(curves.positions, 1);
  visit_items(curves.strands.radii, 1);
  for_each_attribute(curves, [&](const char* /*name*/, auto& array) { visit_items(array, 1); });
  for (NamedAttribute& attribute : curves.attributes) visit_items(attribute.values, attribute.channels);
}

}  // namespace

SharedMesh sample_curve() {
  return std::make_shared<const Mesh>(
      MeshData{.positions = {{0, -1.5f, 0}, {0, -1, 0}, {0.8f, -0.3f, 0}, {-0.8f, 0.3f, 0}, {0, 1, 0}, {0, 1.5f, 0}},
               .strands = {CurveBasis::bspline, std::vector(6, 0.1f), {6}}});
}

SharedMesh sample_points() {
  return std::make_shared<const Mesh>(MeshData{.positions = {{-0.75f, 0, 0}, {0, 0, 0}, {0.75f, 0, 0}},
                                               .strands = {CurveBasis::linear, std::vector(3, 0.25f), {1, 1, 1}}});
}

float largest_radius_of(const MeshData& curves) { return std::ranges::max(curves.strands.radii); }

void set_largest_radius(MeshData& curves, float radius) {
  const float largest = largest_radius_of(curves);
  for (float& each : curves.strands.radii) each = largest > 0 ? each / largest * radius : radius;
}

void insert_point_after(MeshData& curves, uint32_t point) {
  const auto [count, index] = find_strand(curves, point);
  const Vec3 here = curves.positions[point];
  Vec3 step(0, 3 * curves.strands.radii[point], 0);
  if (*count == 1) {
    curves.strands.counts.insert(count, 1);
  } else {
    step = index + 1 < *count ? (curves.positions[point + 1] - here) / 2.0f : here - curves.positions[point - 1];
    ++*count;
  }
  for_items_of_point(curves, point, [](auto& array, auto first, auto last) {
    const std::vector items(first, last);
    array.insert(last, items.begin(), items.end());
  });
  curves.positions[point + 1] += step;
}

void remove_point(MeshData& curves, uint32_t point) {
  if (curves.positions.size() == 1) throw InputError("that is the only point; delete the node instead");
  if (const auto count = find_strand(curves, point).count; --*count == 0) curves.strands.counts.erase(count);
  for_items_of_point(curves, point, [](auto& array, auto first, auto last) { array.erase(first, last); });
}

}  // namespace twinray::viewer
