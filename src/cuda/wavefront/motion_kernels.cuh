#pragma once

#include "cuda/wavefront/media_kernels.cuh"
#include "cuda/wavefront/simple_trace.cuh"

namespace twinray::cuda {
namespace {

/// Returns the launch of a path-tracing stage for a feature set that has motion blur, or nothing for any other stage.
template <KernelFeatures features>
std::optional<Launch> launch_with_motion(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  if (const auto launch = launch_for_features<features>(stage, batch)) return launch;
  if (stage == Stage::generate) return generate_launch<kernel::MotionTime>(batch);
  if (stage != Stage::intersect && stage != Stage::shadow) return std::nullopt;
  if constexpr (has(features, KernelFeatures::texture_graphs)) {
    return simple_trace_launch<kernel::MotionTime>(stage, batch);
  } else {
    return trace_launch_with<kernel::AlphaTest<kernel::MotionTime>>(stage, batch, multiprocessors);
  }
}

}  // namespace
}  // namespace twinray::cuda
