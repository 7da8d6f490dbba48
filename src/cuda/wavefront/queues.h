#pragma once

#include "render/kernel/integrator/path_state.h"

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
  Span<Packed<uint32_t>> origins;             ///< With the slot.
  Span<Packed<float>> directions;             ///< With the scatter pdf; or, for a camera ray, with its limit.
  Span<Packed<float>> throughputs;            ///< With eta squared.
  Span<kernel::LightSampleHint> light_hints;  ///< From Detail::rich on.
  Span<kernel::MediumStack> medium_stacks;    ///< From Detail::media on.

  /// A path that has just started needs only these.
  TWINRAY_HD void store_camera_ray(uint32_t index, const kernel::Ray& ray, uint32_t slot) const {
    origins[index] = {ray.origin, slot};
    directions[index] = {ray.direction, ray.limit};
  }

  TWINRAY_HD void store(uint32_t index, const kernel::Path& path, uint32_t slot, kernel::Detail detail) const {
    origins[index] = {path.ray.origin, slot};
    directions[index] = {path.ray.direction, path.bsdf_pdf};
    const bool is_marked = detail >= kernel::Detail::rich && !path.is_specular;  // In a sign bit, which is spare.
    throughputs[index] = {path.throughput, is_marked ? -path.eta_squared : path.eta_squared};
    if (detail >= kernel::Detail::rich) light_hints[index] = path.light_hint;
    if (detail >= kernel::Detail::media) medium_stacks[index] = path.medium_stack;
  }

  TWINRAY_HD QueuedPath load(uint32_t index, uint32_t bounce, const kernel::SceneView& scene,
                             kernel::Detail detail) const {
    const auto [origin, slot] = origins[index];
    const auto [direction, pdf_or_limit] = directions[index];
    kernel::Path path{.ray = {origin, direction}, .bounce = bounce, .medium_stack = scene.camera_media};
    if (bounce == 0) {
      path.ray.limit = pdf_or_limit;
      return {path, slot};
    }
    path.bsdf_pdf = pdf_or_limit;

    const auto [throughput, eta_squared] = throughputs[index];
    path.throughput = throughput;
    path.eta_squared = eta_squared;
    if (detail >= kernel::Detail::rich) {
      path.eta_squared = abs(eta_squared);
      path.is_specular = bit_cast<int>(eta_squared) >= 0;
      path.light_hint = light_hints[index];
    }
    if (detail >= kernel::Detail::media) path.medium_stack = medium_stacks[index];
    return {path, slot};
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
  uint32_t faults;
};

}  // namespace twinray::cuda
