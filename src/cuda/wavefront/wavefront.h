#pragma once

#include <functional>
#include <optional>

#include "cuda/runtime/memory.h"
#include "cuda/wavefront/kernels.h"
#include "cuda/wavefront/recorder.h"

namespace twinray::cuda {

/// The wavefront path tracer. It traces work tiles on the GPU, in rounds that take many paths through one bounce, with
/// a kernel for each stage (kernels.h). Each round first refills the queue with camera rays. It owns the queues, whose
/// capacity sets how many paths are in flight: that changes the speed and nothing else.
///
/// Sorting paths by position and direction as well as by material, two batches at once, and shadow rays beside the next
/// round's rays were each measured to gain 4% at most, and so are left out.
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
                           const Stream& stream) {
    return trace_unless({}, scene, tile, film, stream).value();
  }

  /// The same, unless it is interrupted between two rounds of a tile's first batch. The film is then as it was.
  std::optional<kernel::TraceStats> trace_unless(const Interrupt& is_interrupted, const kernel::SceneView& scene,
                                                 const WorkTile& tile, kernel::FilmView film, const Stream& stream);

  /// Traces the tile's samples and returns every bounce of their paths. Stage::finish is not used, so that each bounce
  /// goes through the queues, where the Recorder can read it.
  std::vector<kernel::PathRecord> record(const kernel::SceneView& scene, const WorkTile& tile, const Stream& stream);

  /// Traces training paths for the path guide, whose pixels the tile numbers by their places in `pixels`. It calls
  /// take_logs(batch) once a batch's paths have ended, and waits for the work that this launches. The first `lent`
  /// bytes of scratch() are left alone, and must be a multiple of 128 and at most half of it.
  void trace_training(const kernel::SceneView& scene, const WorkTile& tile, Span<const uint32_t> pixels, uint64_t lent,
                      const Stream& stream, const std::function<void(const Batch&)>& take_logs);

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

  /// Splits the tile into batches that are otherwise like `batch`, calls work(batch) for each, and waits for them. If a
  /// kernel fails, the exception names its stage.
  void for_each_batch(Batch batch, const WorkTile& tile, const Stream& stream, auto work);

  /// Traces all of a batch's paths to their ends. Returns the number of rays in the queues; the kernels count any other
  /// rays themselves, in `stats_`. If it is interrupted, it leaves the paths unfinished.
  uint64_t follow_paths(Batch batch, const Stream& stream, Recorder* recorder = nullptr,
                        const Interrupt& is_interrupted = {});

  /// Whether a batch's paths can start with Stage::camera.
  bool can_fuse_first_bounce(const Batch& batch) const;

  /// These two start a round: they fill the queue with new paths, and find the hits of all paths. They return the
  /// number of rays that this takes.
  uint64_t start_round(Batch& batch, uint32_t& next_slot, const Stream& stream, Recorder* recorder) const;
  uint64_t start_fused_round(Batch& batch, uint32_t& next_slot, const Stream& stream) const;

  /// Starts to copy the round's counters to the host. wait_for_counters() returns them.
  void request_counters(const Batch& batch, const Stream& stream) const;
  const Counters& wait_for_counters() const;

  /// Launches Stage::intersect.
  void trace_path_rays(const Batch& batch, const Stream& stream, Recorder* recorder) const;

  /// Launches the stages that trace a round's shadow rays. Stage::transmit often has only a few rays, each of which
  /// takes long, so it goes on a stream of its own. wait_for_transmittance() must come before anything uses its
  /// results.
  void trace_shadow_rays(const Batch& batch, const Stream& stream, Recorder* recorder) const;

  void wait_for_transmittance(const Batch& batch, const Stream& stream) const;

  /// Launches the kernel of one stage.
  void run(Stage stage, const Batch& batch, const Stream& stream, Recorder* recorder = nullptr) const;

  /// Returns the compiled feature set that is used for the scene.
  KernelFeatures features_for(const kernel::SceneView& scene) const;

  /// Makes a batch that has no tile yet, dividing `queues_` from the record `first_record` on among its arrays.
  Batch make_batch(const kernel::SceneView& scene, KernelFeatures features, kernel::FilmView film,
                   uint32_t first_record = 0, bool is_training = false) const;

  Kernels kernels_;
  uint32_t multiprocessors_;
  DeviceBuffer<uint4> queues_;  ///< One allocation for all arrays of records.
  DeviceBuffer<uint16_t> order_;
  DeviceBuffer<Counters> counters_;  ///< Two, which rounds use in turn.
  DeviceBuffer<kernel::TraceStats> stats_;
  Pinned<Readback> readback_ = make_pinned<Readback>();
  /// Signals that a round's counters have reached the host.
  Event counters_ready_ = make_event();
  Stream transmit_stream_ = make_urgent_stream();
  Event shadows_traced_ = make_event();
  Event transmitted_ = make_event();
};

}  // namespace twinray::cuda
