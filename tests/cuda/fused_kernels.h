#pragma once

#include <span>
#include <vector>

#include "cuda/wavefront/kernels.h"

namespace twinray::cuda {

/// The fast kernels, except that shading is compiled with floating-point contraction, and only for
/// KernelFeatures::basic.
extern const Kernels fused_kernels;

std::vector<double> calculate_fused(std::span<const Vec2> arguments);

}  // namespace twinray::cuda
