#pragma once

#include "cuda/runtime/memory.h"
#include "cuda/wavefront/kernels.h"
#include "cuda/wavefront/recorder.h"

namespace twinray::cuda {

/// The wavefront path tracer. It traces work tiles on the GPU, taking many paths through one bounce at a time, with a
/// kernel for each stage (kernels.h). It owns the queues, whose capacity sets how many paths are in flight: that
/// changes the speed and nothing else.
///
/// Sorting paths by position and direction as well as by material, and two streams at once, were each measured to gain
/// 4% at most on an H100, and so are left out.
class Wavefront {
 public:
  Wavefront(DeviceMemory& memory, uint32_t capacity, uint32_t multiprocessors, const Kernels& kernels = fast_kernels);

  /// Returns the device memory that a Wavefront of this capacity allocates.
  static uint64_t bytes_for(uint32_t capacity);

  /// Returns the largest capacity that fits in `bytes` and is useful for an image of this many pixels.
  static uint32_t capacity_for(uint64_t bytes, uint32_t pixels);

  /// The smallest capacity. With fewer paths in flight, the GPU would be slower than the CPU.
  static constexpr uint32_t min_capacity = 1U << 12;

  /// Traces the tile's samples, adds them to the film, and waits until that is done.
  kernel::TraceStats trace(const kernel::SceneView& scene, const WorkTile& tile, kernel::FilmView film,
                           const Stream& stream);

  /// Traces the tile's samples and returns every bounce of their paths. Stage::finish is not used, so that each bounce
  /// goes through the queues, where the Recorder can read it.
  std::vector<kernel::PathRecord> record(const kernel::SceneView& scene, const WorkTile& tile, const Stream& stream);

  /// Lends out the queues' memory, which is free between calls.
  std::span<std::byte> scratch() const { return std::as_writable_bytes(std::span(queues_.data(), queues_.size())); }

 private:
  /// The values that the host reads back from the device. They are in pinned memory, so it can do that while kernels
  /// run.
  struct Readback {
    Counters counters;
    kernel::TraceStats stats;
    FaultReport fault_report;
  };

  /// Splits the tile into batches, calls work(batch) for each, and waits for them. If a kernel fails, the exception
  /// names its stage.
  void for_each_batch(const kernel::SceneView& scene, const WorkTile& tile, kernel::FilmView film, const Stream& stream,
                      auto work);

  /// Traces all of a batch's paths to their ends. Returns the number of rays in the queues; the kernels count any other
  /// rays themselves, in `stats_`.
  uint64_t follow_paths(Batch batch, const Stream& stream, Recorder* recorder = nullptr);

  /// Launches the stages that trace a bounce's shadow rays.
  void trace_shadow_rays(const Batch& batch, const Stream& stream, Recorder* recorder) const;

  /// Launches the kernel of one stage.
  void run(Stage stage, const Batch& batch, const Stream& stream, Recorder* recorder = nullptr) const;

  /// Returns the compiled feature set that is used for the scene.
  KernelFeatures features_for(const kernel::SceneView& scene) const;
  /// Returns how many paths fit in the queues when kernels with these features are used.
  uint32_t capacity_with(KernelFeatures features) const;
  /// Makes the batch for a tile's first bounce, dividing `queues_` among its arrays.
  Batch make_batch(const kernel::SceneView& scene, const WorkTile& tile, kernel::FilmView film) const;

  Kernels kernels_;
  uint32_t capacity_;
  uint32_t multiprocessors_;
  DeviceBuffer<uint4> queues_;  ///< One allocation for all arrays of records.
  DeviceBuffer<uint16_t> order_;
  DeviceBuffer<Counters> counters_;
  DeviceBuffer<kernel::TraceStats> stats_;
  Pinned<Readback> readback_ = make_pinned<Readback>();
  /// Signals that a bounce's counters have reached the host.
  Event counters_ready_ = make_event();
};

}  // namespace twinray::cuda
