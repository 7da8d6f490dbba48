#pragma once

#include <span>
#include <vector>

#include "cuda/runtime/handles.h"
#include "render/kernel/guiding/training.h"

namespace twinray::cuda {

/// Traces the training paths of the path guide on the GPU.
class GuideTraining {
 public:
  /// The least device memory that train() needs for a guide of this many cells.
  static uint64_t least_scratch(size_t cells);

  /// Implements Backend::train_guide(). `scratch` is device memory.
  void train(const kernel::SceneView& scene, const kernel::TrainingRun& run, std::span<kernel::CellSums> sums,
             std::span<std::byte> scratch, uint32_t multiprocessors, const Stream& stream);

 private:
  std::vector<kernel::CellSums> downloaded_;
};

}  // namespace twinray::cuda
