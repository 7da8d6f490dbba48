#pragma once

#include <string_view>

#include "render/kernel/integrator/path_state.h"

namespace twinray::kernel {

/// The stages of wavefront path tracing. On the GPU each is a kernel.
enum class Stage : uint32_t {
  generate,
  camera,
  intersect,
  media,
  sort,
  shade,
  shadow,
  transmit,
  finish,
  debug_sample,
  postprocess,
  occlusion,
  accumulate,
  accumulate_layers
};

/// Describes a stage in words that complete the message "the GPU failed while".
constexpr std::string_view describe(Stage stage) {
  switch (stage) {
    case Stage::generate: return "generating camera rays";
    case Stage::camera: return "tracing camera rays";
    case Stage::intersect: return "finding closest hits";
    case Stage::media:
    case Stage::sort:  // To a user, these two are part of shading.
    case Stage::shade: return "shading";
    case Stage::shadow:
    case Stage::transmit: return "testing shadow rays";
    case Stage::finish: return "finishing the last paths";
    case Stage::debug_sample:
    case Stage::postprocess: return "clamping or marking the samples";
    case Stage::occlusion: return "finding the ambient occlusion";
    case Stage::accumulate:
    case Stage::accumulate_layers: break;
  }
  return "adding samples to the film";
}

/// Records where a bounds-checked kernel met an index that was out of range.
struct Fault {
  Overrun overrun;
  Stage stage;
  SampleId sample;
  uint32_t bounce;
};

}  // namespace twinray::kernel
