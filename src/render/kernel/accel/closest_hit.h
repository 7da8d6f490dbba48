#pragma once

#include "render/kernel/bsdf/material.h"
#include "render/kernel/data/motion.h"
#include "render/kernel/shapes/analytic_shapes.h"

// The rules for which hit a ray takes. Every BVH traversal uses them, and so all find the same hit.

namespace twinray::kernel {

enum class Query : uint8_t { closest_hit, any_hit };

/// The tie-breaker between hits at the same distance: the lower rank wins. It orders by the material's precedence, then
/// by the shape's index in scene order, and in the lower 32 bits by the triangle's index in its mesh.
TWINRAY_HD uint64_t rank_of(const SceneView& scene, const Hit& hit) {
  const Object& object = scene.objects[scene.object_of(hit)];
  const auto precedence = static_cast<uint32_t>(scene.materials[object.material].precedence);
  return uint64_t{precedence << 28 | object.id} << 32 | scene.primitive_of(hit);
}

/// The hit filter that accepts every hit. A hit filter is like OptiX's any-hit program. Its answer may depend on
/// nothing that changes during traversal. It also gives the `time` at which the ray meets the scene, and the `features`
/// that say which analytic shapes traversal must know. It may have a start(): a distance before which no hit counts.
template <KernelFeatures compiled = KernelFeatures::all>
struct AcceptAll {
  static constexpr KernelFeatures features = compiled;
  StaticTime time;

  TWINRAY_HD bool operator()(const SceneView& /*scene*/, const Hit& /*hit*/, Contact /*contact*/) const { return true; }
};

/// The best hit that a ray has found so far during traversal.
template <Query query, typename HitFilter>
struct ClosestHit {
  Hit hit;
  HitFilter filter{};

  static constexpr bool has_start = requires(HitFilter any) { any.start(); };

  /// The distance before which traversal may skip nodes. In an instance's BLAS, a hit that rounding puts before the
  /// instance's AABB is clamped to that box, so nothing is skipped unless the filter starts beyond the box's entry.
  TWINRAY_HD float start_within(RayInterval instance_interval = {0, infinity}) const {
    if constexpr (has_start) return filter.start() > instance_interval.entry ? filter.start() : 0;
    return 0;
  }

  /// Whether traversal can stop, which an any-hit query can at its first hit.
  TWINRAY_HD bool is_final() const { return query == Query::any_hit && hit; }

  /// The distance up to which an instance's BLAS can hold a better hit. A hit that rounding puts beyond the instance's
  /// AABB is clamped to that box, so there is no limit once the whole box is nearer than the best hit.
  TWINRAY_HD float reach_within(RayInterval instance_interval) const {
    return hit.t < instance_interval.exit ? hit.t : infinity;
  }

  /// Keeps the candidate if it beats the best hit so far and the filter accepts it.
  TWINRAY_HD void offer(const SceneView& scene, const Hit& candidate, Contact contact) {
    const bool is_tie = query == Query::closest_hit && candidate.t == hit.t && hit;
    const bool is_better = candidate.t < hit.t || (is_tie && rank_of(scene, candidate) < rank_of(scene, hit));
    if (is_better && filter(scene, candidate, contact)) hit = candidate;
  }

  /// Offers a hit that was found in an instance's local space, after clamping it to the instance's AABB.
  TWINRAY_HD void offer_within(RayInterval instance_interval, const SceneView& scene, Hit candidate, Contact contact) {
    candidate.t = instance_interval.confine(candidate.t);
    if (candidate.t > 0) offer(scene, candidate, contact);
  }

  /// Intersects an instance that is an analytic shape. `local` is the ray in its own space.
  TWINRAY_HD void offer_analytic(RayInterval instance_interval, const SceneView& scene, uint32_t instance,
                                 const Ray& local) {
    const ShapeHits hits = AnalyticShapes::dispatch<HitFilter::features>(
        scene.instances[instance].root - Instance::first_shape, [&](auto kind) { return kind.intersect(local); });
    for (const bool is_back : {false, true}) {
      const float t = is_back ? hits.back : hits.front;
      if (t > 0)
        offer_within(instance_interval, scene, {t, instance, none},
                     {multiply_add(local.direction, t, local.origin), is_back});
    }
  }
};

}  // namespace twinray::kernel
