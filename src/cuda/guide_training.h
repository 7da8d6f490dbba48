#pragma once

#include <span>

#include "cuda/wavefront/wavefront.h"

// Traces the training paths of the path guide on the GPU, in the memory of the wavefront's queues.

namespace twinray::cuda {

/// Whether the wavefront has enough memory for train_on_gpu().
bool has_room_to_train(const Wavefront& wavefront, const kernel::TrainingRun& run, size_t cells);

/// Implements Backend::train_guide().
void train_on_gpu(Wavefront& wavefront, const kernel::SceneView& scene, const kernel::TrainingRun& run,
                  std::span<kernel::CellSums> sums, const Stream& stream);

}  // namespace twinray::cuda
