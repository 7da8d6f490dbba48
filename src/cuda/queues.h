#pragma once

#include "render/kernel/path.h"

// Paths between the stages of the wavefront. A queue is a few arrays of 16-byte records with no gaps, so that a warp
// reads and writes whole cache lines and each stage touches only the arrays that it needs.

namespace twinray::cuda {

/// A vector and one more word, moved by a single instruction.
template <typename Extra>
struct alignas(16) Packed {
  Vec3 vector;
  Extra extra;
};

/// A path and its slot: the number of its sample within the batch, which stays the same as the queues shrink.
struct QueuedPath {
  kernel::Path path;
  uint32_t slot;
};

struct PathQueue {
  Span<Packed<uint32_t>> origins;   ///< With the slot.
  Span<Packed<float>> directions;   ///< With the scatter pdf.
  Span<Packed<float>> throughputs;  ///< With eta squared.

  TWINRAY_HD void store(uint32_t index, const kernel::Path& path, uint32_t slot) const {
    origins[index] = {path.ray.origin, slot};
    directions[index] = {path.ray.direction, path.scatter_pdf};
    throughputs[index] = {path.throughput, path.eta_squared};
  }

  TWINRAY_HD QueuedPath load(uint32_t index, uint32_t bounce) const {
    const auto [origin, slot] = origins[index];
    const auto [direction, scatter_pdf] = directions[index];
    const auto [throughput, eta_squared] = throughputs[index];
    return {{{origin, direction}, throughput, scatter_pdf, eta_squared, bounce}, slot};
  }
};

struct ShadowQueue {
  Span<Packed<float>> origins;        ///< With the ray's limit.
  Span<Packed<uint32_t>> directions;  ///< With the slot.
  Span<Packed<uint32_t>> radiances;   ///< What the path gains if nothing is in the way.

  TWINRAY_HD void store(uint32_t index, const kernel::Shading& shading, uint32_t slot) const {
    origins[index] = {shading.shadow_ray.origin, shading.shadow_ray.limit};
    directions[index] = {shading.shadow_ray.direction, slot};
    radiances[index] = {shading.direct, 0};
  }
};

/// Zeroed before each bounce.
struct alignas(16) Counters {
  uint32_t continuing_paths;  ///< This and the next are raised together, as one 64-bit number.
  uint32_t shadow_rays;
  uint32_t rays_taken;
  uint32_t shadow_rays_taken;
};

}  // namespace twinray::cuda
