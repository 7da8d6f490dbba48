#pragma once

#include "cuda/runtime/memory.h"
#include "render/bvh/build.h"
#include "render/bvh/extent.h"

namespace twinray::cuda {

/// An upper bound on the device memory that the BVH builder needs for each box. About 140 bytes is usual.
inline constexpr uint64_t building_bytes_per_box = 256;

/// The GPU's BVH builder. It gives the same bytes as twinray::build_bvh(). `extent` must be extent_of(boxes).
WideBvh build_bvh(std::span<const Bounds> boxes, const bvh::Extent& extent, const SahCosts& costs, DeviceMemory& memory,
                  const Stream& stream);

}  // namespace twinray::cuda
