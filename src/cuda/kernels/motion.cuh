#pragma once

#include "cuda/kernels/shade.cuh"
#include "cuda/kernels/trace.cuh"

namespace twinray::cuda {
namespace {

/// The kernels of Detail::motion that follow paths. They serve every scene. Nothing for any other stage.
std::optional<Launch> motion_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  using Sieve = kernel::CutOuts<kernel::Instant>;
  switch (stage) {
    case Stage::generate: return Launch{generate<kernel::Instant>, {batch.path_count}};
    case Stage::intersect: return trace_launch<PathRays, true, Sieve>(batch, multiprocessors);
    case Stage::shade: return shade_launch<Detail::motion>(batch);
    case Stage::shadow: return trace_launch<ShadowRays, true, Sieve>(batch, multiprocessors);
    default: return std::nullopt;
  }
}

}  // namespace
}  // namespace twinray::cuda
