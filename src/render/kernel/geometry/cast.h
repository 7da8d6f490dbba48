#pragma once

#include "render/kernel/geometry/traversal.h"

// Checked code takes the GPU's walk on the CPU too, so that a trace there replays what the GPU did.
#if defined(__AVX2__) && !defined(__CUDACC__) && !defined(TWINRAY_CHECKED)
#define TWINRAY_AVX2_TRAVERSAL
#include "render/kernel/geometry/avx2_traversal.h"
#endif

namespace twinray::kernel {

/// The GPU's walk, on any device.
template <Query query, bool has_instances = true, typename Sieve = EveryHit>
TWINRAY_HD Hit cast_in_steps(const SceneView& scene, const Ray& ray, Sieve sieve = {}) {
  TraversalStack stack;
  Traversal<query, has_instances, Sieve> traversal(scene, stack);
  traversal.start(ray, sieve);
  while (traversal.advance()) {
  }
  return traversal.hit();
}

/// Walks one ray to its end. For Query::any_hit, only whether there is a hit is independent of the tree and the device.
template <Query query, bool has_instances = true, typename Sieve = EveryHit>
TWINRAY_HD_SHARED Hit cast(const SceneView& scene, Ray ray, Sieve sieve = {}) {
#ifdef TWINRAY_AVX2_TRAVERSAL
  return avx2::cast<query, has_instances>(scene, ray, sieve);
#else
  return cast_in_steps<query, has_instances>(scene, ray, sieve);
#endif
}

}  // namespace twinray::kernel
