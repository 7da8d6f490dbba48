#pragma once

#include "cuda/runtime/memory.h"
#include "cuda/wavefront/kernels.h"
#include "cuda/wavefront/recorder.h"

namespace twinray::cuda {

/// Traces passes on the GPU, a bounce of many paths at a time. It owns the queues, whose size sets how many paths are
/// in flight: that changes the speed and nothing else.
class Wavefront {
 public:
  Wavefront(DeviceMemory& memory, uint32_t capacity, uint32_t multiprocessors, const Kernels& kernels = fast_kernels);

  static uint64_t bytes_for(uint32_t capacity);

  /// The capacity that fits in `bytes` and is worth having for an image of this many pixels.
  static uint32_t capacity_for(uint64_t bytes, uint32_t pixels);

  /// Fewer paths than this would be slower than the CPU.
  static constexpr uint32_t least_capacity = 1U << 12;

  kernel::TraceStats trace(const kernel::SceneView& scene, const WorkTile& tile, kernel::FilmView film,
                           const Stream& stream);

  /// Every bounce of a recorded path goes through the queues: Stage::finish is left out.
  std::vector<kernel::PathRecord> record(const kernel::SceneView& scene, const WorkTile& tile, const Stream& stream);

 private:
  /// What the host reads while kernels run.
  struct Readings {
    Counters counters;
    kernel::TraceStats stats;
    FaultReport fault_report;
  };

  /// Calls work(batch) for each part of the tile and waits for them, blaming a failure on the stage that caused it.
  void for_each_batch(const kernel::SceneView& scene, const WorkTile& tile, kernel::FilmView film, const Stream& stream,
                      auto work);

  /// Returns the rays, but for those that the finishing kernel counts itself.
  uint64_t follow_paths(Batch batch, const Stream& stream, Recorder* recorder = nullptr);

  void run(Stage stage, const Batch& batch, const Stream& stream, Recorder* recorder = nullptr) const;

  KernelFeatures features_for(const kernel::SceneView& scene) const;
  uint32_t capacity_with(KernelFeatures features) const;
  Batch make_batch(const kernel::SceneView& scene, const WorkTile& tile, kernel::FilmView film) const;

  Kernels kernels_;
  uint32_t capacity_;
  uint32_t multiprocessors_;
  DeviceBuffer<uint4> queues_;  ///< One allocation for all arrays of records.
  DeviceBuffer<uint16_t> order_;
  DeviceBuffer<Counters> counters_;
  DeviceBuffer<kernel::TraceStats> stats_;
  Pinned<Readings> readings_ = make_pinned<Readings>();
  Event counted_ = make_event();
};

}  // namespace twinray::cuda
