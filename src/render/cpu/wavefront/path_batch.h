#pragma once

#include <vector>

#include "render/cpu/stream/ray_batch.h"
#include "render/kernel/film/sample_layers.h"
#include "render/kernel/integrator/path_state.h"

namespace twinray {

/// The paths that one thread has in flight, which the CPU's stages work on. A path's slot is its index here.
struct PathBatch {
  /// A path's ray in `rays`.
  struct CastRay {
    uint32_t slot, ray;
  };

  /// A path that is to be shaded.
  struct Vertex {
    kernel::Hit hit;
    uint32_t slot;
  };

  std::vector<kernel::SampleId> samples;
  std::vector<kernel::SampleResult> results;
  std::vector<kernel::TrainingLog> logs;    ///< Empty unless the paths train the guide.
  std::vector<kernel::SampleState> states;  ///< Empty unless the paths are for a film that has layers.
  std::vector<Rgb> layer_values;

  std::vector<kernel::Path> paths;
  std::vector<kernel::ShadowRay> shadows;  ///< Each path's last.
  uint32_t bounce = 0;                     ///< That of the vertices that were shaded last, or are to be.

  RayBatch rays;
  std::vector<CastRay> path_rays, shadow_rays;
  std::vector<Vertex> vertices;
  uint64_t ray_count = 0;

  kernel::SampleLayers layers_of(uint32_t slot, const kernel::FilmLayers& layers) {
    if (states.empty()) return {};
    return {&states[slot], {&layer_values[size_t{slot} * layers.count()], layers.count()}};
  }
};

}  // namespace twinray
