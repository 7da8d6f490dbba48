#pragma once

#include "cuda/wavefront/trace_kernels.cuh"

// BVH traversal with one ray to a thread, and no warp votes. It serves where the alpha test may run a texture graph,
// which takes more convergence barriers than a kernel that votes across the warp can spare (see docs/architecture.md).

namespace twinray::cuda {
namespace {

template <typename Rays, typename TimePolicy>
__global__ void __launch_bounds__(block_size, 4) trace_simply(const __grid_constant__ Batch batch) {
  note_stage(batch, Rays::stage);
  Rays rays{batch};
  for (uint32_t index = thread_index(); index < rays.count(); index += gridDim.x * block_size) {
    const kernel::Ray ray = rays.template load<TimePolicy>(index);
    kernel::TraversalStack stack;
    kernel::Traversal<Rays::query, true, kernel::AlphaTest<TimePolicy>> traversal(batch.scene, stack);
    traversal.start(ray, kernel::alpha_test_for<TimePolicy>(batch.scene, batch.sample_of(rays.slot),
                                                            batch.bounce_of(rays.slot), Rays::stage == Stage::shadow));
    while (traversal.advance()) {
    }
    rays.finish(index, traversal.hit());
  }
}

/// Returns the launch of Stage::intersect or Stage::shadow.
template <typename TimePolicy>
Launch simple_trace_launch(Stage stage, const Batch& batch) {
  if (stage == Stage::intersect) return {trace_simply<PathRays, TimePolicy>, {batch.path_count}};
  return {needs_closest_shadow_hits(batch.scene) ? trace_simply<ShadowRays<Query::closest_hit>, TimePolicy>
                                                 : trace_simply<ShadowRays<Query::any_hit>, TimePolicy>,
          {batch.path_count}};
}

}  // namespace
}  // namespace twinray::cuda
