#define TWINRAY_STANDARD_KERNELS

#include "cuda/wavefront/shade_kernels.cuh"

namespace twinray::cuda {

Launch training_shade_launch(const Batch& batch) {
  static_assert(training_feature_sets.size() == 4);
  if (batch.features == training_feature_sets[0]) return shade_launch<training_feature_sets[0], true>(batch);
  if (batch.features == training_feature_sets[1]) return shade_launch<training_feature_sets[1], true>(batch);
  return shade_launch<training_feature_sets[2], true>(batch);
}

}  // namespace twinray::cuda
