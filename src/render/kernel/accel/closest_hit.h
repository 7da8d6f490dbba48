#pragma once

#include "render/kernel/bsdf/material.h"
#include "render/kernel/data/motion.h"
#include "render/kernel/shapes/analytic_shapes.h"

// Which hit a ray takes. Every way of walking the trees leaves that to this file, and so finds the same one.

namespace twinray::kernel {

enum class Query : uint8_t { closest_hit, any_hit };

/// Of two hits at the same distance the one of lower rank wins. It goes by the material's precedence, then by the
/// shape's place in the scene, and in the lower 32 bits by the triangle's place in its mesh.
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

/// The best that a ray has met so far.
template <Query query, typename HitFilter>
struct ClosestHit {
  Hit hit;
  HitFilter filter{};

  static constexpr bool has_start = requires(HitFilter any) { any.start(); };

  /// Before this distance a tree holds no hit that counts. In an instance's own tree, one that rounding puts before the
  /// instance's box counts as on that box.
  TWINRAY_HD float start_within(RayInterval of_instance = {0, infinity}) const {
    if constexpr (has_start) return filter.start() > of_instance.entry ? filter.start() : 0;
    return 0;
  }

  TWINRAY_HD bool is_final() const { return query == Query::any_hit && hit; }

  /// How far an instance's own tree can hold a better hit. One that rounding puts beyond the instance's box counts as
  /// on that box, so there is no telling once the whole box is within reach.
  TWINRAY_HD float reach_within(RayInterval of_instance) const { return hit.t < of_instance.exit ? hit.t : infinity; }

  TWINRAY_HD void offer(const SceneView& scene, const Hit& candidate, Contact contact) {
    const bool is_tie = query == Query::closest_hit && candidate.t == hit.t && hit;
    const bool is_better = candidate.t < hit.t || (is_tie && rank_of(scene, candidate) < rank_of(scene, hit));
    if (is_better && filter(scene, candidate, contact)) hit = candidate;
  }

  /// For a hit that was found in an instance's own space.
  TWINRAY_HD void offer_within(RayInterval of_instance, const SceneView& scene, Hit candidate, Contact contact) {
    candidate.t = of_instance.confine(candidate.t);
    if (candidate.t > 0) offer(scene, candidate, contact);
  }

  /// Intersects an instance that is an analytic shape. `local` is the ray in its own space.
  TWINRAY_HD void offer_analytic(RayInterval of_instance, const SceneView& scene, uint32_t instance, const Ray& local) {
    const ShapeHits hits = AnalyticShapes::dispatch<HitFilter::features>(
        scene.instances[instance].root - Instance::first_shape, [&](auto kind) { return kind.intersect(local); });
    for (const bool is_back : {false, true}) {
      const float t = is_back ? hits.back : hits.front;
      if (t > 0)
        offer_within(of_instance, scene, {t, instance, none},
                     {multiply_add(local.direction, t, local.origin), is_back});
    }
  }
};

}  // namespace twinray::kernel
