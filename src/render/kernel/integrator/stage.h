#pragma once

#include <string_view>

#include "render/kernel/integrator/path_state.h"

namespace twinray::kernel {

/// The steps that tracing is cut into. On the GPU each is a kernel.
enum class Stage : uint32_t {
  generate,
  intersect,
  media,
  sort,
  shade,
  shadow,
  finish,
  debug_sample,
  postprocess,
  accumulate
};

/// Completes "the GPU failed while".
constexpr std::string_view describe(Stage stage) {
  switch (stage) {
    case Stage::generate: return "generating camera rays";
    case Stage::intersect: return "finding closest hits";
    case Stage::media:
    case Stage::sort:  // ResolvedMaterial of shading, to a user.
    case Stage::shade: return "shading";
    case Stage::shadow: return "testing shadow rays";
    case Stage::finish: return "finishing the last paths";
    case Stage::debug_sample:
    case Stage::postprocess: return "clamping or marking the samples";
    case Stage::accumulate: break;
  }
  return "adding samples to the film";
}

/// Where checked kernels met an index out of range.
struct Fault {
  Overrun overrun;
  Stage stage;
  SampleId sample;
  uint32_t bounce;
};

}  // namespace twinray::kernel
