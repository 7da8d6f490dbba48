#define TWINRAY_STANDARD_KERNELS

#include "cuda/wavefront/trace_kernels.cuh"

namespace twinray::cuda {
namespace {

template <typename Rays, typename HitFilter>
Launch launch_with(const Batch& batch, uint32_t multiprocessors) {
  return batch.scene.instances.empty() ? trace_launch<Rays, false, HitFilter>(batch, multiprocessors)
                                       : trace_launch<Rays, true, HitFilter>(batch, multiprocessors);
}

/// Returns the launch with the cheapest hit filter that these rays allow.
template <typename Rays>
Launch simplest_launch(const Batch& batch, uint32_t multiprocessors) {
  switch (filter_for(batch.scene, Rays::stage == Stage::intersect && batch.first_camera_path < batch.path_count)) {
    case kernel::HitFilterKind::general: return launch_with<Rays, kernel::AlphaTest<>>(batch, multiprocessors);
    case kernel::HitFilterKind::constant_alpha:
      return launch_with<Rays, kernel::ConstantAlphaTest>(batch, multiprocessors);
    case kernel::HitFilterKind::accept_all: break;
  }
  return launch_with<Rays, AcceptAll>(batch, multiprocessors);
}

}  // namespace

Launch static_trace_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  if (stage == Stage::intersect) return simplest_launch<PathRays>(batch, multiprocessors);
  return needs_closest_shadow_hits(batch.scene)
             ? simplest_launch<ShadowRays<Query::closest_hit>>(batch, multiprocessors)
             : simplest_launch<ShadowRays<Query::any_hit>>(batch, multiprocessors);
}

}  // namespace twinray::cuda
