#pragma once

#include "cuda/wavefront/kernels.h"

namespace twinray::cuda {

/// Returns the launch of Stage::intersect or Stage::shadow for a still scene with curves or texture graphs, or nothing
/// if the standard traversal serves.
std::optional<Launch> extended_trace_launch(Stage stage, const Batch& batch, uint32_t multiprocessors);

}  // namespace twinray::cuda
