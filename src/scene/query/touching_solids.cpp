#include "scene/query/touching_solids.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <set>

namespace twinray {
namespace {

constexpr size_t max_probed_solids = 256;
constexpr size_t max_probes = 1024;

/// A point on a face of a solid.
struct Probe {
  Vec3 position, normal;
  size_t solid;

  /// Whether it lies on a triangle that faces it.
  bool lies_on(const Triangle& face, float tolerance) const {
    const Vec3 other = normalize_or(face.area_normal(), Vec3(0));
    const auto is_inside = [&](Vec3 from, Vec3 to) { return dot(cross(to - from, position - from), other) >= 0; };
    return dot(normal, other) < -0.99f && abs(dot(position - face.a, other)) < tolerance && is_inside(face.a, face.b) &&
           is_inside(face.b, face.c) && is_inside(face.c, face.a);
  }
};

/// An oblique axis to sort the probes along, on which those of one flat face do not all fall together.
constexpr Vec3 sorting_axis(0.53f, 0.71f, 0.47f);

float place_of(const Probe& probe) { return dot(probe.position, sorting_axis); }

float tolerance_in(const Bounds& box) { return 0x1p-17f * box.reach(); }

/// Chooses the solids to probe: a sample of those whose AABBs meet another's, and a sample of the rest.
std::vector<size_t> choose_solids(std::span<const Bounds> boxes) {
  std::vector<size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t solid) { return dot(boxes[solid].lower, sorting_axis); });

  // A sweep along the axis, with a limit on the work.
  const size_t most_tests = max<size_t>(16, 20'000'000 / max<size_t>(boxes.size(), 1));
  std::vector<bool> has_neighbour(boxes.size());
  for (size_t first = 0; first < order.size(); ++first) {
    const Bounds& box = boxes[order[first]];
    for (size_t second = first + 1; second < min(order.size(), first + most_tests); ++second) {
      const Bounds& other = boxes[order[second]];
      if (dot(other.lower, sorting_axis) > dot(box.upper, sorting_axis)) break;
      if (box.overlaps(other)) has_neighbour[order[first]] = has_neighbour[order[second]] = true;
    }
  }

  std::vector<size_t> chosen;
  for (const bool wanted : {true, false}) {
    std::vector<size_t> all;
    std::ranges::copy_if(order, std::back_inserter(all), [&](size_t solid) { return has_neighbour[solid] == wanted; });
    const size_t count = min(all.size(), max_probed_solids);
    for (size_t index = 0; index < count; ++index) chosen.push_back(all[index * all.size() / count]);
  }
  return chosen;
}

std::vector<Probe> make_probes(std::span<const PlacedSolid> solids, std::span<const size_t> chosen) {
  std::vector<Probe> probes;
  const size_t probed = chosen.size();
  for (const size_t index : chosen) {
    const auto& [mesh, transform] = solids[index];
    const uint64_t count = min<uint64_t>(max<size_t>(max_probes / probed, 12), mesh->triangle_count());
    for (uint64_t number = 0; number < count; ++number) {
      const auto triangle = static_cast<uint32_t>(number * mesh->triangle_count() / count);
      const Triangle face = transform.triangle(mesh->triangle(triangle));
      if (face.is_usable())
        probes.push_back({face.point(0.31f, 0.37f), normalize_or(face.area_normal(), Vec3(0)), index});
    }
  }
  std::ranges::sort(probes, {}, place_of);
  return probes;
}

/// Calls visit(index) for the probes within a box.
void for_each_probe_in(std::span<const Probe> probes, const Bounds& box, auto visit) {
  const auto first = std::ranges::lower_bound(probes, dot(box.lower, sorting_axis), {}, place_of) - probes.begin();
  for (size_t index = first; index < probes.size() && place_of(probes[index]) <= dot(box.upper, sorting_axis);
       ++index) {
    if (box.overlaps({probes[index].position, probes[index].position})) visit(index);
  }
}

}  // namespace

bool has_touching_solids(std::span<const PlacedSolid> solids) {
  std::vector<Bounds> boxes(solids.size());
  std::ranges::transform(solids, boxes.begin(), [](const PlacedSolid& solid) {
    const Bounds box = solid.world_from_mesh.bounds(solid.mesh->bounds());
    return box.padded(tolerance_in(box));
  });
  const std::vector<Probe> probes = make_probes(solids, choose_solids(boxes));
  std::vector<std::atomic<bool>> is_touched(probes.size());
  tbb::parallel_for(size_t{0}, solids.size(), [&](size_t solid) {
    const Mesh& mesh = *solids[solid].mesh;
    const Affine& transform = solids[solid].world_from_mesh;
    const float tolerance = tolerance_in(boxes[solid]);
    bool holds_probe = false;
    for_each_probe_in(probes, boxes[solid], [&](size_t /*index*/) { holds_probe = true; });
    tbb::parallel_for(0U, holds_probe ? mesh.triangle_count() : 0, [&](uint32_t triangle) {
      const Triangle face = transform.triangle(mesh.triangle(triangle));
      if (!face.is_usable()) return;
      for_each_probe_in(probes, face.bounds().padded(tolerance), [&](size_t index) {
        if (probes[index].lies_on(face, tolerance)) is_touched[index] = true;
      });
    });
  });

  std::map<size_t, std::set<bool>> outcomes;
  for (size_t index = 0; index < probes.size(); ++index) outcomes[probes[index].solid].insert(is_touched[index]);
  return std::ranges::any_of(outcomes, [](const auto& solid) { return solid.second.size() == 2; });
}

}  // namespace twinray
