#include "cuda/kernels/trace.cuh"

namespace twinray::cuda {
namespace {

template <typename Rays>
Launch simplest_launch(const Batch& batch, uint32_t multiprocessors) {
  const bool has_cut_outs = needs_cut_outs(batch.scene, Rays::stage == Stage::intersect && batch.bounce == 0);
  const auto make = batch.scene.instances.empty()
                        ? (has_cut_outs ? trace_launch<Rays, false, true> : trace_launch<Rays, false, false>)
                        : (has_cut_outs ? trace_launch<Rays, true, true> : trace_launch<Rays, true, false>);
  return make(batch, multiprocessors);
}

}  // namespace

Launch fast_trace_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  return stage == Stage::intersect ? simplest_launch<PathRays>(batch, multiprocessors)
                                   : simplest_launch<ShadowRays>(batch, multiprocessors);
}

}  // namespace twinray::cuda
