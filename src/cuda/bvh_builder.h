#pragma once

#include "cuda/runtime/memory.h"
#include "render/bvh/build.h"
#include "render/bvh/extent.h"

namespace twinray::cuda {

/// More than building can take, whatever the boxes. About 140 is usual.
inline constexpr uint64_t building_bytes_per_box = 256;

/// The tree that the host would build.
WideBvh build_bvh(std::span<const Bounds> boxes, const bvh::Extent& extent, const SahCosts& costs, DeviceMemory& memory,
                  const Stream& stream);

}  // namespace twinray::cuda
