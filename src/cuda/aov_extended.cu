#include "cuda/aov_kernel.cuh"

namespace twinray::cuda {

AovKernel extended_aov_kernel() { return trace_aovs<KernelFeatures::all>; }
ProbeKernel extended_probe_kernel() { return cast_probes; }

}  // namespace twinray::cuda
