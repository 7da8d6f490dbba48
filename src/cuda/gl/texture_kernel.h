#pragma once

#include <cuda_runtime_api.h>

#include "base/math/span.h"
#include "base/math/vector.h"

namespace twinray::cuda {

/// Copies rows of `width` pixels to a surface of four floats a texel.
void launch_texture_write(Span<const Rgb> pixels, uint32_t width, cudaSurfaceObject_t surface, cudaStream_t stream);

}  // namespace twinray::cuda
