#include "cuda/wavefront.h"

#include "base/error.h"

namespace twinray::cuda {
namespace {

/// Two path queues and the shadow queue of three arrays each, the hits and the radiance.
constexpr uint32_t arrays = 11;

/// Every bounce ends with the card waiting for its slowest rays, which matters less the more there are.
constexpr uint32_t most_capacity = 1U << 24;

/// A few paths go on much longer than the rest. Once they are too few to fill the card, a thread for each, with no
/// waiting between bounces, ends them sooner.
bool is_worth_finishing(const Batch& batch, uint32_t multiprocessors) {
  return batch.path_count <= multiprocessors * 512 && batch.path_count <= batch.pass.size() / 16;
}

/// Hands out the equal arrays that one allocation is cut into.
class Carver {
 public:
  Carver(const DeviceBuffer<Packed<uint32_t>>& buffer, uint32_t length) : next_(buffer.data()), length_(length) {}

  template <typename T>
    requires(sizeof(T) == sizeof(Packed<uint32_t>))
  void operator()(Span<T>& array) {
    array = {reinterpret_cast<T*>(std::exchange(next_, next_ + length_)), length_};
  }

  void operator()(auto&... several)
    requires(sizeof...(several) > 1)
  {
    ((*this)(several), ...);
  }

 private:
  Packed<uint32_t>* next_;
  uint32_t length_;
};

}  // namespace

Wavefront::Wavefront(DeviceMemory& memory, uint32_t capacity, uint32_t multiprocessors)
    : capacity_(capacity),
      multiprocessors_(multiprocessors),
      queues_(memory, arrays * capacity),
      counters_(memory, 1),
      tally_(memory, 1) {}

uint64_t Wavefront::bytes_for(uint32_t capacity) {
  return uint64_t{capacity} * arrays * sizeof(Packed<uint32_t>) + sizeof(Counters) + sizeof(kernel::Tally);
}

uint32_t Wavefront::capacity_for(uint64_t bytes, uint32_t pixels) {
  const uint64_t fitting = (max(bytes, bytes_for(least_capacity)) - bytes_for(0)) / (bytes_for(1) - bytes_for(0));
  const uint64_t useful = clamp<uint64_t>(uint64_t{pixels} * 64, 1U << 20, most_capacity);
  return static_cast<uint32_t>(min(fitting, useful) / least_capacity * least_capacity);
}

kernel::Tally Wavefront::trace(const kernel::SceneView& scene, const Pass& pass, kernel::FilmView film,
                               const Stream& stream) {
  readings_->tally = {};
  tally_.upload({&readings_->tally, 1}, 0, stream, "starting a pass");

  uint64_t rays = 0;
  try {
    for (const Pass& part : split_evenly(pass, capacity_)) {
      const Batch batch = make_batch(scene, part);
      rays += trace_batch(batch, stream);
      launch_accumulate(batch, film, stream.get());
    }
    wait_for(stream, "ending a pass");
  } catch (const DeviceError&) {
    // A kernel's fault fails whichever call comes next, and all later ones. If this is one, name the kernel instead.
    const cudaError_t status = cudaStreamSynchronize(stream.get());
    check(status, describe(readings_->running));
    throw;
  }
  tally_.download({&readings_->tally, 1}, stream, "ending a pass");
  wait_for(stream, "ending a pass");
  readings_->tally.rays += rays;
  return readings_->tally;
}

uint64_t Wavefront::trace_batch(Batch batch, const Stream& stream) {
  uint64_t rays = 0;
  launch_generate(batch, stream.get());
  for (; batch.path_count > 0; ++batch.bounce) {
    if (is_worth_finishing(batch, multiprocessors_)) {
      launch_finish(batch, stream.get());
      break;
    }
    counters_.zero(stream, "starting a bounce");
    launch_intersect(batch, multiprocessors_, stream.get());
    launch_shade(batch, stream.get());
    counters_.download({&readings_->counters, 1}, stream, "counting paths");
    check(cudaEventRecord(counted_.get(), stream.get()), "counting paths");
    // The shadow rays keep the card busy while the host learns the size of the next bounce.
    launch_shadow(batch, multiprocessors_, stream.get());
    check(cudaEventSynchronize(counted_.get()), "counting paths");

    rays += batch.path_count + readings_->counters.shadow_rays;
    batch.path_count = readings_->counters.continuing_paths;
    std::swap(batch.paths, batch.next_paths);
  }
  return rays;
}

Batch Wavefront::make_batch(const kernel::SceneView& scene, const Pass& pass) const {
  Batch batch{.scene = scene,
              .pass = pass,
              .bounce = 0,
              .path_count = static_cast<uint32_t>(pass.size()),
              .counters = counters_.data(),
              .tally = tally_.data(),
              .running = &readings_->running};
  Carver carve(queues_, capacity_);
  for (PathQueue* queue : {&batch.paths, &batch.next_paths}) {
    carve(queue->origins, queue->directions, queue->throughputs);
  }
  carve(batch.shadows.origins, batch.shadows.directions, batch.shadows.radiances, batch.hits, batch.radiance);
  return batch;
}

}  // namespace twinray::cuda
