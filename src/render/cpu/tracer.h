#pragma once

#include <span>

#include "render/kernel/film/film_view.h"
#include "render/kernel/guiding/training.h"
#include "render/kernel/integrator/path_state.h"

// The path tracer as compiled for the host, one sample at a time.

namespace twinray {

/// Fills in the result of a sample, and returns how many rays that took. The log is null except for a training path.
using Tracer = uint32_t (*)(const kernel::SceneView&, kernel::SampleId, kernel::SampleResult&, kernel::TrainingLog*);

/// Returns the fastest tracer for a scene, or the one that checks indices.
Tracer tracer_for(const kernel::SceneView& scene, bool checks_indices);

/// Traces training paths on all threads of the caller's arena, and adds them to the sums of the guide's cells.
void train_on_cpu(const kernel::SceneView& scene, const kernel::TrainingRun& run, std::span<kernel::CellSums> sums,
                  bool checks_indices);

}  // namespace twinray
