#include "scene/query/touching_solids.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

namespace twinray {
namespace {

constexpr size_t max_probed_solids = 128;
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

std::vector<Probe> make_probes(std::span<const PlacedSolid> solids) {
  std::vector<Probe> probes;
  const size_t probed = min(solids.size(), max_probed_solids);
  for (size_t index = 0; index < probed; ++index) {
    const auto& [mesh, transform] = solids[index * solids.size() / probed];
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

/// Calls visit(index) for the probes within a box, which is first padded for rounding.
void for_each_probe_in(std::span<const Probe> probes, Bounds box, float tolerance, auto visit) {
  box = box.padded(tolerance);
  const auto first = std::ranges::lower_bound(probes, dot(box.lower, sorting_axis), {}, place_of) - probes.begin();
  for (size_t index = first; index < probes.size() && place_of(probes[index]) <= dot(box.upper, sorting_axis);
       ++index) {
    if (glm::clamp(probes[index].position, box.lower, box.upper) == probes[index].position) visit(index);
  }
}

}  // namespace

bool has_touching_solids(std::span<const PlacedSolid> solids) {
  const std::vector<Probe> probes = make_probes(solids);
  std::vector<std::atomic<bool>> is_touched(probes.size());
  tbb::parallel_for(size_t{0}, solids.size(), [&](size_t solid) {
    const Mesh& mesh = *solids[solid].mesh;
    const Affine& transform = solids[solid].world_from_mesh;
    if (mesh.bounds().is_empty()) return;
    const Bounds bounds = transform.bounds(mesh.bounds());
    const float tolerance = 0x1p-18f * bounds.reach();
    bool holds_probe = false;
    for_each_probe_in(probes, bounds, tolerance, [&](size_t /*index*/) { holds_probe = true; });
    tbb::parallel_for(0U, holds_probe ? mesh.triangle_count() : 0, [&](uint32_t triangle) {
      const Triangle face = transform.triangle(mesh.triangle(triangle));
      if (!face.is_usable()) return;
      for_each_probe_in(probes, face.bounds(), tolerance, [&](size_t index) {
        if (probes[index].lies_on(face, tolerance)) is_touched[index] = true;
      });
    });
  });

  std::map<size_t, std::set<bool>> outcomes;
  for (size_t index = 0; index < probes.size(); ++index) outcomes[probes[index].solid].insert(is_touched[index]);
  return std::ranges::any_of(outcomes, [](const auto& solid) { return solid.second.size() == 2; });
}

}  // namespace twinray
