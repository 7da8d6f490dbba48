#pragma once

#include <array>

#include "cuda/runtime/memory.h"
#include "render/bvh/build.h"
#include "render/bvh/extent.h"

namespace twinray::cuda {

/// An upper bound on the device memory that the BVH builder needs for each box. About 140 bytes is usual.
inline constexpr uint64_t building_bytes_per_box = 256;

/// Where a prefix sum leaves its total for the host.
struct ScanTotal {
  Pinned<uint32_t> value = make_pinned<uint32_t>();
  Event written = make_event();

  /// Waits for the prefix sum, but not for later work.
  uint32_t get() const;
};

/// The GPU's BVH builder. It gives the same bytes as twinray::build_bvh().
class GpuBvhBuilder {
 public:
  GpuBvhBuilder(DeviceMemory& memory, const Stream& stream) : memory_(memory), stream_(stream) {}

  /// `extent` must be extent_of(boxes).
  WideBvh build(std::span<const Bounds> boxes, const bvh::Extent& extent, const SahCosts& costs);

  /// The time that the last build took from when the boxes were in device memory until the BVH was.
  double seconds_on_card() const { return seconds_on_card_; }

 private:
  DeviceMemory& memory_;
  const Stream& stream_;
  std::array<ScanTotal, 2> totals_;
  double seconds_on_card_ = 0;
};

}  // namespace twinray::cuda
