#pragma once

#include "render/kernel/accel/traversal.h"

// Checked code uses the GPU's traversal on the CPU too, so that a trace there replays what the GPU did.
#if defined(__AVX2__) && !defined(__CUDACC__) && !defined(TWINRAY_CHECKED)
#define TWINRAY_AVX2_TRAVERSAL
#include "render/kernel/accel/avx2_traversal.h"
#endif

namespace twinray::kernel {

/// Casts a ray with the GPU's traversal algorithm, on any device.
template <Query query, bool has_instances = true, typename HitFilter = AcceptAll<>>
TWINRAY_HD Hit cast_in_steps(const SceneView& scene, const Ray& ray, HitFilter filter = {}) {
  TraversalStack stack;
  Traversal<query, has_instances, HitFilter> traversal(scene, stack);
  traversal.start(ray, filter);
  while (traversal.advance()) {
  }
  return traversal.hit();
}

/// Casts a ray with the device's fastest traversal. For Query::any_hit, only whether there is a hit is independent of
/// the BVH and the device.
template <Query query, bool has_instances = true, typename HitFilter = AcceptAll<>>
TWINRAY_HD_SHARED Hit cast(const SceneView& scene, Ray ray, HitFilter filter = {}) {
#ifdef TWINRAY_AVX2_TRAVERSAL
  return avx2::cast<query, has_instances>(scene, ray, filter);
#else
  return cast_in_steps<query, has_instances>(scene, ray, filter);
#endif
}

}  // namespace twinray::kernel
