#pragma once

#include <span>
#include <vector>

#include "cuda/wavefront/kernels.h"

namespace twinray::cuda {

/// The fast kernels, but that shading, which is for KernelFeatures::basic alone, is compiled with contraction.
extern const Kernels fused_kernels;

std::vector<double> calculate_fused(std::span<const Vec2> arguments);

}  // namespace twinray::cuda
