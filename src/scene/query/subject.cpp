#include "scene/query/subject.h"
#include "scene/query/world_mesh.h"

#include <algorithm>
#include <unordered_set>

namespace twinray {
namespace {

/// A triangle, or a whole shape.
struct Fragment {
  Bounds bounds;
  double area;
};

/// The surfaces of a scene, as fragments. The first instance of a mesh is split into triangles, and any other shape is
/// one fragment.
class Fragments {
 public:
  explicit Fragments(std::span<const PlacedShape> shapes) {
    std::unordered_set<const Mesh*> seen;
    for (const PlacedShape& shape : shapes) {
      if (!shape.is_drawn() || shape.own_bounds().is_empty()) continue;
      const bool is_split = shape.mesh != nullptr && seen.insert(shape.mesh->get()).second;
      (is_split ? split_meshes_ : unsplit_shapes_).push_back(&shape);
      count_ += is_split ? (*shape.mesh)->triangle_count() : 1;
    }
  }

  uint64_t count() const { return count_; }

  /// Calls visit(fragment) for every `step`-th fragment.
  void for_each(uint64_t step, auto visit) const {
    uint64_t index = 0;
    for (const PlacedShape* shape : split_meshes_) {
      const Mesh& mesh = **shape->mesh;
      for (; index < mesh.triangle_count(); index += step) {
        const Triangle face = shape->world_from_shape.triangle(mesh.triangle(static_cast<uint32_t>(index)));
        if (face.is_usable()) visit(Fragment{face.bounds(), glm::length(DVec3(face.area_normal())) / 2});
      }
      index -= mesh.triangle_count();
    }
    for (; index < unsplit_shapes_.size(); index += step) {
      const Bounds box = unsplit_shapes_[index]->bounds();
      const DVec3 size = box.size();
      visit(Fragment{box, size.x * size.y + size.y * size.z + size.z * size.x});
    }
  }

 private:
  std::vector<const PlacedShape*> split_meshes_, unsplit_shapes_;
  uint64_t count_ = 0;
};

constexpr double max_stray_area_fraction = 1e-3;
constexpr int animation_steps = 32;

/// Estimates, from a sample of the fragments, the box that leaves out no more than the stray fraction of the area on
/// each side.
Bounds core_of(const Fragments& fragments) {
  std::vector<Fragment> sample;
  double area = 0;
  fragments.for_each(fragments.count() / 1024 | 1, [&](const Fragment& fragment) {
    sample.push_back(fragment);
    area += fragment.area;
  });
  Bounds core;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float sign : {1.0f, -1.0f}) {
      const auto edge = [&](const Fragment& each) { return (sign > 0 ? each.bounds.lower : each.bounds.upper)[axis]; };
      std::ranges::stable_sort(sample, {}, [&](const Fragment& each) { return sign * edge(each); });
      double passed = 0;
      const auto first = std::ranges::find_if(
          sample, [&](const Fragment& each) { return (passed += each.area) > max_stray_area_fraction * area; });
      if (first != sample.end()) (sign > 0 ? core.lower : core.upper)[axis] = edge(*first);
    }
  }
  return core;
}

/// Grows the core by whatever lies within its own size of it, and keeps the result if little area is left outside.
Bounds without_strays(std::span<const PlacedShape> shapes, const Bounds& all) {
  const auto is_much_smaller = [&](const Bounds& box) {
    return max_component(box.size()) < max_component(all.size()) / 2;
  };
  const Fragments fragments(shapes);
  for (Bounds kept = core_of(fragments); !kept.is_empty() && is_much_smaller(kept);) {
    const Bounds reach = kept.padded(max_component(kept.size()));
    Bounds grown;
    double inside = 0;
    double outside = 0;
    uint64_t strays = 0;
    fragments.for_each(1, [&](const Fragment& fragment) {
      const bool is_near =
          min_component(min(reach.upper, fragment.bounds.upper) - max(reach.lower, fragment.bounds.lower)) >= 0;
      if (is_near) grown.extend(fragment.bounds);
      (is_near ? inside : outside) += fragment.area;
      strays += is_near ? 0 : 1;
    });
    // A distant part with many fragments, such as a moon, is taken as intended, unless framing it would make the rest
    // tiny.
    const bool is_intended = strays > max<uint64_t>(fragments.count() / 10, 16) &&
                             max_component(all.size()) < 20 * max_component(grown.size());
    if (max_component(grown.size()) <= 1.1f * max_component(kept.size()))
      return outside > 0 && outside <= max_stray_area_fraction * inside && !is_intended ? grown : all;
    kept = grown;
  }
  return all;
}

}  // namespace

Bounds subject_of(const Scene& scene, const Placements& placements) {
  if (scene.subject) return *scene.subject;
  const auto is_backdrop = [&](const PlacedShape& shape) {
    return shape.roles.is_shadow_catcher || !shape.roles.is_camera_visible ||
           (shape.material && scene.material(*shape.material).camera_only);
  };
  if (std::ranges::none_of(placements.shapes, is_backdrop) || std::ranges::all_of(placements.shapes, is_backdrop))
    return without_strays(placements.shapes, bounds_of(placements));
  Placements rest;
  std::ranges::remove_copy_if(placements.shapes, std::back_inserter(rest.shapes), is_backdrop);
  return without_strays(rest.shapes, bounds_of(rest));
}

Bounds subject_of(const Scene& scene) { return scene.subject ? *scene.subject : subject_of(scene, place(scene)); }

Bounds tight_subject_of(const Placements& placements) {
  const Bounds all = tight_bounds_of(placements);
  const Bounds kept = without_strays(placements.shapes, all);
  return {max(all.lower, kept.lower), min(all.upper, kept.upper)};
}

bool at_any_pose(Scene scene, bool plays, const std::function<bool(const Scene&)>& test) {
  const double end = plays ? scene.animation_end().value_or(0) : 0;
  for (int step = 0; step <= (end > 0 ? animation_steps : 0); ++step) {
    if (end > 0) scene.set_time(static_cast<float>(end * step / animation_steps));
    if (test(scene)) return true;
  }
  return false;
}

Bounds subject_of_animation(Scene scene) {
  Bounds bounds;
  scene.set_time(0);
  at_any_pose(std::move(scene), true, [&](const Scene& posed) {
    bounds.extend(subject_of(posed));
    return false;
  });
  return bounds;
}

bool has_strays(const Scene& scene) {
  const Placements placements = place(scene);
  const Bounds all = bounds_of(placements);
  return without_strays(placements.shapes, all) != all;
}

bool is_far_from_origin(const Bounds& model, uint64_t faces) {
  // Floats are 2^-23 of the distance apart, which should stay below 2^-8 of a typical edge.
  const double sizes_away = clamp(0x1p15 / sqrt(static_cast<double>(max<uint64_t>(faces, 1))), 16.0, 4096.0);
  return !model.is_empty() && max_component(abs(model.center())) > sizes_away * max_component(model.size());
}

}  // namespace twinray
