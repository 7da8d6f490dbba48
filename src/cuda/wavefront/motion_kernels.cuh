#pragma once

#include "cuda/wavefront/shade_kernels.cuh"
#include "cuda/wavefront/trace_kernels.cuh"

namespace twinray::cuda {
namespace {

/// The kernels of Detail::motion that follow paths. They serve every scene. Nothing for any other stage.
std::optional<Launch> motion_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  using HitFilter = kernel::AlphaTest<kernel::MotionTime>;
  switch (stage) {
    case Stage::generate: return Launch{generate<kernel::MotionTime>, {batch.path_count}};
    case Stage::intersect: return trace_launch<PathRays, true, HitFilter>(batch, multiprocessors);
    case Stage::shade: return shade_launch<Detail::motion>(batch);
    case Stage::shadow: return trace_launch<ShadowRays, true, HitFilter>(batch, multiprocessors);
    default: return std::nullopt;
  }
}

}  // namespace
}  // namespace twinray::cuda
