#pragma once

#include "cuda/wavefront/media_kernels.cuh"
#include "cuda/wavefront/trace_kernels.cuh"

namespace twinray::cuda {
namespace {

/// Returns the launch of a path-tracing stage for a feature set that has motion blur, or nothing for any other stage.
template <KernelFeatures features>
std::optional<Launch> launch_with_motion(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  using HitFilter = kernel::AlphaTest<kernel::MotionTime>;
  if (const auto launch = launch_for_features<features>(stage, batch)) return launch;
  if (stage == Stage::generate) return generate_launch<kernel::MotionTime>(batch);
  if (stage == Stage::intersect) return trace_launch<PathRays, true, HitFilter>(batch, multiprocessors);
  if (stage != Stage::shadow) return std::nullopt;
  return needs_closest_shadow_hits(batch.scene)
             ? trace_launch<ShadowRays<Query::closest_hit>, true, HitFilter>(batch, multiprocessors)
             : trace_launch<ShadowRays<Query::any_hit>, true, HitFilter>(batch, multiprocessors);
}

}  // namespace
}  // namespace twinray::cuda
