#include "cuda/wavefront/trace_kernels.cuh"

namespace twinray::cuda {
namespace {

template <typename Rays, typename HitFilter>
Launch launch_with(const Batch& batch, uint32_t multiprocessors) {
  return batch.scene.instances.empty() ? trace_launch<Rays, false, HitFilter>(batch, multiprocessors)
                                       : trace_launch<Rays, true, HitFilter>(batch, multiprocessors);
}

template <typename Rays>
Launch simplest_launch(const Batch& batch, uint32_t multiprocessors) {
  const bool culls = Rays::stage == Stage::intersect && batch.bounce == 0 && batch.scene.has_culled_faces;
  if (culls || batch.scene.has_uneven_cut_outs) return launch_with<Rays, kernel::AlphaTest<>>(batch, multiprocessors);
  if (batch.scene.has_cut_outs) return launch_with<Rays, kernel::ConstantAlphaTest>(batch, multiprocessors);
  return launch_with<Rays, kernel::AcceptAll>(batch, multiprocessors);
}

}  // namespace

Launch fast_trace_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  return stage == Stage::intersect ? simplest_launch<PathRays>(batch, multiprocessors)
                                   : simplest_launch<ShadowRays>(batch, multiprocessors);
}

}  // namespace twinray::cuda
