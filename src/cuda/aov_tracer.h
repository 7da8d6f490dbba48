#pragma once

#include <map>
#include <span>
#include <tuple>

#include "cuda/runtime/memory.h"
#include "render/flatten/labels.h"
#include "render/kernel/data/probe_hit.h"
#include "render/kernel/data/scene_view.h"
#include "render/kernel/film/aov_pixel.h"

namespace twinray::cuda {

/// Casts the rays that are no paths: those of the AOVs, and probes. It allocates each AOV when that is first asked for.
class AovTracer {
 public:
  AovTracer(DeviceMemory& memory, const Stream& stream) : memory_(&memory), stream_(&stream) {}

  /// The most device memory that trace() would add for these arguments.
  uint64_t bytes_needed(std::span<const kernel::AovSlice> slices, uint32_t pixels, const FlatLabels& labels) const;

  // These implement Backend's trace_aovs(), copy_aov_to() and probe(). `scratch` is device memory.
  void trace(const kernel::SceneView& scene, std::span<const kernel::AovSlice> slices, uint32_t samples,
             const FlatLabels& labels);
  void copy_to(kernel::AovSlice slice, std::span<uint32_t> output) const;
  void probe(const kernel::SceneView& scene, std::span<const kernel::Ray> rays, std::span<kernel::ProbeHit> hits,
             std::span<std::byte> scratch) const;

  /// The guides in device memory, which trace() must have computed.
  kernel::DenoiserGuides guides() const;

 private:
  DeviceMemory* memory_;
  const Stream* stream_;
  uint32_t pixels_ = 0;
  std::map<kernel::AovSlice, DeviceBuffer<uint32_t>> planes_;
  std::tuple<DeviceBuffer<kernel::ShapeLabels>, DeviceBuffer<UVec3>, DeviceBuffer<Vec3>,
             DeviceBuffer<kernel::AdjacentCameras>, DeviceBuffer<uint32_t>>
      labels_;
};

}  // namespace twinray::cuda
