#define TWINRAY_STANDARD_KERNELS

#include "cuda/wavefront/shade_kernels.cuh"

namespace twinray::cuda {

Launch product_shade_launch(const Batch& batch) { return shade_launch<KernelFeatures::product_shots>(batch); }

}  // namespace twinray::cuda
