#pragma once

#include "render/device/path_record.h"
#include "render/device/work_tile.h"
#include "render/kernel/film/sample_layers.h"

// The path tracer compiled once more for the host, with every index checked. It serves `--check` and path traces.

namespace twinray {

/// Traces one sample into `result`, and returns the number of rays. A training path has a `log`. Throws SampleError for
/// an index out of range.
uint32_t trace_checked(const kernel::SceneView& scene, kernel::SampleId sample, kernel::SampleResult& result,
                       kernel::SampleLayers layers, kernel::TrainingLog* log);

/// Traces the samples of a tile on the CPU, and keeps every bounce. An index out of range ends only its own path.
std::vector<kernel::PathRecord> record_on_cpu(const kernel::SceneView& scene, const WorkTile& tile);

/// Shades a recorded step again on the CPU, whichever device recorded it, to learn what it hit and how it scattered.
/// Returns false if that meets an index out of range.
bool replay_step(const kernel::SceneView& scene, kernel::SampleId sample, const kernel::Step& step,
                 kernel::BounceRecord& record);

}  // namespace twinray
