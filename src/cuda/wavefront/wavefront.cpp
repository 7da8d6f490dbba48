#include "cuda/wavefront/wavefront.h"

#include <algorithm>

#include "render/debug/fault.h"

namespace twinray::cuda {
namespace {

/// Two path queues and the shadow queue of three arrays each, the hits and the results. Rich surfaces and media each
/// add an array to both path queues, and fewer paths then fit.
constexpr uint32_t arrays_for(kernel::Detail detail) {
  return 11 + (detail >= kernel::Detail::rich ? 2 : 0) + (detail >= kernel::Detail::media ? 2 : 0);
}
constexpr uint32_t arrays = arrays_for(kernel::Detail::plain);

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

std::string_view name_of_buffer(const Overrun& overrun, const Batch& batch) {
  std::string_view found;
  const auto find_each = [&](std::string_view name, auto... buffers) {
    if (((buffers.data() == overrun.array) || ...)) found = name;
  };
  for (const PathQueue& queue : {batch.paths, batch.next_paths}) {
    find_each("a queue of paths", queue.origins, queue.directions, queue.throughputs, queue.light_hints,
              queue.medium_stacks);
  }
  find_each("the queue of shadow rays", batch.shadows.origins, batch.shadows.directions, batch.shadows.radiances);
  find_each("hits", batch.hits, batch.order);
  find_each("results", batch.results);
  find_each("the film", batch.film.sums, batch.film.counts, batch.film.background_counts);
  return found;
}

}  // namespace

Wavefront::Wavefront(DeviceMemory& memory, uint32_t capacity, uint32_t multiprocessors, const Kernels& kernels)
    : kernels_(kernels),
      capacity_(capacity),
      multiprocessors_(multiprocessors),
      queues_(memory, arrays * capacity),
      order_(memory, capacity),
      counters_(memory, 1),
      stats_(memory, 1) {}

uint64_t Wavefront::bytes_for(uint32_t capacity) {
  return capacity * (arrays * sizeof(Packed<uint32_t>) + sizeof(uint16_t)) + sizeof(Counters) +
         sizeof(kernel::TraceStats);
}

uint32_t Wavefront::capacity_for(uint64_t bytes, uint32_t pixels) {
  const uint64_t fitting = (max(bytes, bytes_for(least_capacity)) - bytes_for(0)) / (bytes_for(1) - bytes_for(0));
  const uint64_t useful = clamp<uint64_t>(uint64_t{pixels} * 64, 1U << 20, most_capacity);
  return static_cast<uint32_t>(min(fitting, useful) / least_capacity * least_capacity);
}

void Wavefront::for_each_batch(kernel::SceneView scene, const WorkTile& pass, kernel::FilmView film,
                               const Stream& stream, auto work) {
  if (kernels_.are_checked) scene.detail = kernel::Detail::motion;
  try {
    counters_.zero(stream, "starting a pass");
    for (const WorkTile& part : split_evenly(pass, capacity_with(scene.detail))) work(make_batch(scene, part, film));
    wait_for(stream, "ending a pass");
  } catch (const DeviceError&) {
    // A kernel's fault fails whichever call comes next, and all later ones. If this is one, name the kernel instead.
    const cudaError_t status = cudaStreamSynchronize(stream.get());
    const auto& [running, has_fault, fault] = readings_->fault_report;
    if (has_fault) throw error_for(fault, scene, name_of_buffer(fault.overrun, make_batch(scene, pass, film)));
    check(status, describe(running));
    throw;
  }
}

kernel::TraceStats Wavefront::trace(const kernel::SceneView& scene, const WorkTile& pass, kernel::FilmView film,
                                    const Stream& stream) {
  readings_->stats = {};
  stats_.upload({&readings_->stats, 1}, 0, stream, "starting a pass");

  uint64_t rays = 0;
  for_each_batch(scene, pass, film, stream, [&](const Batch& batch) {
    if (scene.follows_paths()) {
      rays += follow_paths(batch, stream);
    } else {
      run(Stage::debug_sample, batch, stream);
      rays += batch.path_count;
    }
    if (scene.debug_view == kernel::DebugView::nans || scene.sample_clamp < infinity)
      run(Stage::postprocess, batch, stream);
    run(Stage::accumulate, batch, stream);
  });
  stats_.download({&readings_->stats, 1}, stream, "ending a pass");
  wait_for(stream, "ending a pass");
  readings_->stats.rays += rays;
  return readings_->stats;
}

std::vector<kernel::PathRecord> Wavefront::record(const kernel::SceneView& scene, const WorkTile& pass,
                                                  const Stream& stream) {
  stats_.zero(stream, "starting a pass");
  std::vector<kernel::PathRecord> records;
  for_each_batch(scene, pass, {}, stream, [&](const Batch& batch) {
    Recorder recorder(batch);
    follow_paths(batch, stream, &recorder);
    std::ranges::move(recorder.records, std::back_inserter(records));
  });
  return records;
}

uint64_t Wavefront::follow_paths(Batch batch, const Stream& stream, Recorder* recorder) {
  uint64_t rays = 0;
  run(Stage::generate, batch, stream);
  for (; batch.path_count > 0; ++batch.bounce) {
    if (recorder == nullptr && batch.scene.detail != kernel::Detail::motion &&
        is_worth_finishing(batch, multiprocessors_)) {
      run(Stage::finish, batch, stream);
      break;
    }
    counters_.zero(stream, "starting a bounce");
    run(Stage::intersect, batch, stream, recorder);
    if (batch.is_sorted()) run(Stage::sort, batch, stream);
    run(Stage::shade, batch, stream, recorder);
    counters_.download({&readings_->counters, 1}, stream, "counting paths");
    check(cudaEventRecord(counted_.get(), stream.get()), "counting paths");
    // The shadow rays keep the card busy while the host learns the size of the next bounce.
    run(Stage::shadow, batch, stream, recorder);
    check(cudaEventSynchronize(counted_.get()), "counting paths");

    rays += batch.path_count + readings_->counters.shadow_rays;
    batch.path_count = readings_->counters.continuing_paths;
    std::swap(batch.paths, batch.next_paths);
  }
  return rays;
}

void Wavefront::run(Stage stage, const Batch& batch, const Stream& stream, Recorder* recorder) const {
  const auto [kernel, threads] = kernels_.choose(stage, batch, multiprocessors_);
  void* argument = const_cast<Batch*>(&batch);  // It is only copied.
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), threads.blocks(), threads.per_block, &argument, 0,
                         stream.get()),
        describe(stage));
  if (kernels_.are_checked) wait_for(stream, describe(stage));
  if (recorder != nullptr) recorder->read_after(stage, batch, stream);
}

uint32_t Wavefront::capacity_with(kernel::Detail detail) const {
  constexpr uint32_t records_per_cache_line = 8;
  return capacity_ * arrays / arrays_for(detail) / records_per_cache_line * records_per_cache_line;
}

Batch Wavefront::make_batch(const kernel::SceneView& scene, const WorkTile& pass, kernel::FilmView film) const {
  Batch batch{.scene = scene,
              .pass = pass,
              .bounce = 0,
              .path_count = static_cast<uint32_t>(pass.size()),
              .order = order_.span(),
              .film = film,
              .counters = counters_.data(),
              .stats = stats_.data(),
              .fault_report = &readings_->fault_report};
  Carver carve(queues_, capacity_with(scene.detail));
  for (PathQueue* queue : {&batch.paths, &batch.next_paths}) {
    carve(queue->origins, queue->directions, queue->throughputs);
    if (scene.detail >= kernel::Detail::rich) carve(queue->light_hints);
    if (scene.detail >= kernel::Detail::media) carve(queue->medium_stacks);
  }
  carve(batch.shadows.origins, batch.shadows.directions, batch.shadows.radiances, batch.hits, batch.results);
  return batch;
}

}  // namespace twinray::cuda
