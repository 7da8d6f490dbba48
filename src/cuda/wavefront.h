#pragma once

#include "cuda/memory.h"
#include "cuda/stages.h"

namespace twinray::cuda {

/// Traces passes on the GPU, a bounce of many paths at a time. It owns the queues, whose size sets how many paths are
/// in flight: that changes the speed and nothing else.
class Wavefront {
 public:
  Wavefront(DeviceMemory& memory, uint32_t capacity, uint32_t multiprocessors);

  static uint64_t bytes_for(uint32_t capacity);

  /// The capacity that fits in `bytes` and is worth having for an image of this many pixels.
  static uint32_t capacity_for(uint64_t bytes, uint32_t pixels);

  /// Fewer paths than this would be slower than the CPU.
  static constexpr uint32_t least_capacity = 1U << 12;

  kernel::Tally trace(const kernel::SceneView& scene, const Pass& pass, kernel::FilmView film, const Stream& stream);

 private:
  /// What the host reads while kernels run.
  struct Readings {
    Counters counters;
    kernel::Tally tally;
    Stage running;
  };

  /// Returns the rays, but for those that the finishing kernel counts itself.
  uint64_t trace_batch(Batch batch, const Stream& stream);

  uint32_t capacity_with(kernel::Detail detail) const;
  Batch make_batch(const kernel::SceneView& scene, const Pass& pass) const;

  uint32_t capacity_;
  uint32_t multiprocessors_;
  DeviceBuffer<Packed<uint32_t>> queues_;
  DeviceBuffer<Counters> counters_;
  DeviceBuffer<kernel::Tally> tally_;
  Pinned<Readings> readings_ = make_pinned<Readings>();
  Event counted_ = make_event();
};

}  // namespace twinray::cuda
