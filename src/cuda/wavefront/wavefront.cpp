#include "cuda/wavefront/wavefront.h"

#include <algorithm>
#include <bit>

#include "render/debug/fault.h"

namespace twinray::cuda {
namespace {

/// A batch has this many slots for each path in flight. Its last rounds are too small to fill the GPU, which matters
/// less the more rounds come before them.
constexpr uint32_t slots_per_path = 6;

/// Counts the arrays of the two path queues, the shadow queue and the hits. With more features there are more arrays,
/// and fewer paths then fit in the same memory.
constexpr uint32_t arrays_for(KernelFeatures features) {
  return 2 * PathQueue::array_count(features) + ShadowQueue::array_count(features) + 1;
}

/// The records that each path in flight takes, with the basic features.
constexpr uint32_t basic_records = arrays_for(KernelFeatures::basic) + slots_per_path;

/// The largest capacity. Every launch ends with the GPU waiting for its slowest rays, which matters less the more rays
/// there are.
constexpr uint32_t max_capacity = 1U << 23;

/// Whether to switch to Stage::finish. A few paths go on much longer than the rest. Once they are too few to fill the
/// GPU, they end sooner if each has one thread, with no synchronisation between bounces.
bool is_worth_finishing(const Batch& batch, uint32_t multiprocessors) {
  return batch.path_count <= multiprocessors * 512 && batch.path_count <= batch.tile.size() / 16;
}

/// Takes as many new slots as the queue has room for, in whole generations, and returns their number.
uint32_t take_slots(Batch& batch, uint32_t& next_slot) {
  batch.first_new_slot = next_slot;
  while (next_slot < batch.tile.size()) {
    const uint32_t count = min(batch.generations.size(), static_cast<uint32_t>(batch.tile.size()) - next_slot);
    if (batch.path_count + (next_slot - batch.first_new_slot) + count > batch.hits.size()) break;
    batch.generations.first_rounds[next_slot >> batch.generations.shift] = batch.round;
    next_slot += count;
  }
  return next_slot - batch.first_new_slot;
}

void clear_layers(const Batch& batch, const Stream& stream) {
  const size_t slots = batch.tile.size();
  constexpr std::string_view doing = "starting a batch";
  check(cudaMemsetAsync(batch.layers.states.data(), 0, slots * sizeof(kernel::SampleState), stream.get()), doing);
  check(cudaMemsetAsync(batch.layers.values.data(), 0, slots * batch.film.layers.count() * sizeof(Rgb), stream.get()),
        doing);
}

/// Whether a scene needs Stage::transmit.
bool transmits(const kernel::SceneView& scene) {
  return scene.has_null_surfaces || has(scene.features, KernelFeatures::clear_glass);
}

/// Names the batch's buffer that was indexed out of range. The name is empty if the buffer is not one of the batch's.
std::string_view name_of_buffer(const Overrun& overrun, Batch batch) {
  std::string_view found;
  const auto named = [&](std::string_view name) {
    return [&, name](auto... buffers) {
      if (((buffers.data() == overrun.array) || ...)) found = name;
    };
  };
  batch.paths.for_each_array(batch.features, named("a queue of paths"));
  batch.next_paths.for_each_array(batch.features, named("a queue of paths"));
  batch.shadows.for_each_array(batch.features, named("the queue of shadow rays"));
  named("hits")(batch.hits, batch.order);
  named("results")(batch.results, batch.layers.states, batch.layers.values);
  named("the film")(batch.film.sums, batch.film.counts, batch.film.background_counts);
  return found;
}

}  // namespace

Wavefront::Wavefront(DeviceMemory& memory, uint32_t capacity, uint32_t multiprocessors, const Kernels& kernels)
    : kernels_(kernels),
      multiprocessors_(multiprocessors),
      queues_(memory, basic_records * capacity),
      order_(memory, capacity),
      counters_(memory, 2),
      stats_(memory, 1) {}

uint64_t Wavefront::bytes_for(uint32_t capacity) {
  return capacity * (size_t{basic_records} * record_bytes + sizeof(uint16_t)) + 2 * sizeof(Counters) +
         sizeof(kernel::TraceStats);
}

uint32_t Wavefront::capacity_for(uint64_t bytes, uint32_t pixels) {
  const uint64_t fitting = (max(bytes, bytes_for(min_capacity)) - bytes_for(0)) / (bytes_for(1) - bytes_for(0));
  const uint64_t useful = clamp<uint64_t>(uint64_t{pixels} * 64, 1U << 20, max_capacity);
  return static_cast<uint32_t>(min(fitting, useful) / min_capacity * min_capacity);
}

void Wavefront::for_each_batch(Batch batch, const WorkTile& tile, const Stream& stream, auto work) {
  try {
    for (const WorkTile& part : split_evenly(tile, batch.results.size())) {
      batch.tile = part;
      batch.path_count = static_cast<uint32_t>(part.size());
      work(batch);
    }
    wait_for(stream, "ending a tile");
  } catch (const DeviceError&) {
    // After a kernel has faulted, the next CUDA call fails, and so do all later ones. If that is what happened here,
    // report the kernel and not the call.
    const cudaError_t status = cudaStreamSynchronize(stream.get());
    const auto& [running, has_fault, fault] = readback_->fault_report;
    if (has_fault) throw error_for(fault, batch.scene, name_of_buffer(fault.overrun, batch));
    check(status, describe(running));
    throw;
  }
}

std::optional<kernel::TraceStats> Wavefront::trace_unless(const Interrupt& is_interrupted,
                                                          const kernel::SceneView& scene, const WorkTile& tile,
                                                          kernel::FilmView film, const Stream& stream) {
  readback_->stats = {};
  stats_.upload({&readback_->stats, 1}, 0, stream, "starting a tile");

  uint64_t rays = 0;
  bool has_added = false;
  bool is_abandoned = false;
  const Interrupt abandons = [&] {
    return is_abandoned = is_abandoned || (!has_added && is_interrupted && is_interrupted());
  };
  for_each_batch(make_batch(scene, features_for(scene), film), tile, stream, [&](const Batch& batch) {
    if (is_abandoned) return;
    const kernel::FilmLayers& layers = film.layers;
    if (layers.count() > 0) clear_layers(batch, stream);
    if (scene.follows_paths()) {
      rays += follow_paths(batch, stream, nullptr, abandons);
    } else {
      run(Stage::debug_sample, batch, stream);
      rays += batch.path_count;
    }
    if (layers.has_catcher && !is_abandoned) {
      Batch reference = batch;
      reference.scene = scene.for_reference_pass();
      rays += follow_paths(reference, stream, nullptr, abandons);
    }
    if (is_abandoned) return;
    has_added = true;
    if (scene.needs_postprocessing()) run(Stage::postprocess, batch, stream);
    if (layers.passes.occlusion) run(Stage::occlusion, batch, stream);
    run(Stage::accumulate, batch, stream);
    if (layers.count() > 0) run(Stage::accumulate_layers, batch, stream);
  });
  if (is_abandoned) return std::nullopt;
  stats_.download({&readback_->stats, 1}, stream, "ending a tile");
  wait_for(stream, "ending a tile");
  readback_->stats.rays += rays;
  return readback_->stats;
}

std::vector<kernel::PathRecord> Wavefront::record(const kernel::SceneView& scene, const WorkTile& tile,
                                                  const Stream& stream) {
  stats_.zero(stream, "starting a tile");
  std::vector<kernel::PathRecord> records;
  for_each_batch(make_batch(scene, features_for(scene), {}), tile, stream, [&](const Batch& batch) {
    Recorder recorder(batch);
    follow_paths(batch, stream, &recorder);
    std::ranges::move(recorder.records, std::back_inserter(records));
  });
  return records;
}

void Wavefront::trace_training(const kernel::SceneView& scene, const WorkTile& tile, Span<const uint32_t> pixels,
                               uint64_t lent, const Stream& stream,
                               const std::function<void(const Batch&)>& take_logs) {
  const KernelFeatures features =
      *std::ranges::find_if(training_feature_sets, [&](KernelFeatures set) { return has(set, scene.features); });
  const auto first_record = static_cast<uint32_t>(lent / record_bytes);
  for_each_batch(make_batch(scene, features, {.active_pixels = pixels}, first_record, true), tile, stream,
                 [&](const Batch& batch) {
                   follow_paths(batch, stream);
                   take_logs(batch);
                 });
}

uint64_t Wavefront::follow_paths(Batch batch, const Stream& stream, Recorder* recorder,
                                 const Interrupt& is_interrupted) {
  uint64_t rays = 0;
  counters_.zero(stream, "starting a batch");
  batch.path_count = 0;
  const bool is_reference = batch.scene.is_reference_pass;
  bool is_fused = is_reference || (recorder == nullptr && can_fuse_first_bounce(batch));
  for (uint32_t next_slot = 0; batch.path_count > 0 || next_slot < batch.tile.size(); ++batch.round) {
    if (is_interrupted && is_interrupted()) break;
    batch.first_camera_path = batch.path_count;
    if (next_slot == batch.tile.size() && recorder == nullptr &&
        has(KernelFeatures::surfaces_and_media, batch.features) && is_worth_finishing(batch, multiprocessors_)) {
      wait_for_transmittance(batch, stream);
      run(Stage::finish, batch, stream);
      break;
    }

    batch.counters = counters_.data() + batch.round % 2;
    const uint32_t first_slot = next_slot;
    rays += is_fused ? start_fused_round(batch, next_slot, stream) : start_round(batch, next_slot, stream, recorder);
    // Where nearly all camera rays hit, as in a room, the separate kernels are a little faster. They take no stacks.
    if (!is_reference && batch.scene.views.empty() &&
        batch.path_count - batch.first_camera_path > (next_slot - first_slot) / 8 * 7)
      is_fused = false;
    if (batch.path_count == 0) break;  // The last camera rays have all missed.
    if (has(batch.features, KernelFeatures::media)) {
      if (!batch.layers.states.empty()) wait_for_transmittance(batch, stream);  // The stage adds to the layers.
      run(Stage::media, batch, stream);
    }
    if (batch.is_sorted()) run(Stage::sort, batch, stream);
    wait_for_transmittance(batch, stream);
    Counters* const next_counters = counters_.data() + (batch.round + 1) % 2;
    check(cudaMemsetAsync(next_counters, 0, sizeof(Counters), stream.get()), "starting a round");
    run(Stage::shade, batch, stream, recorder);
    request_counters(batch, stream);
    // The shadow rays keep the GPU busy while the host reads the number of paths in the next round.
    trace_shadow_rays(batch, stream, recorder);
    const Counters& counters = wait_for_counters();
    rays += counters.shadow_rays;
    batch.path_count = counters.continuing_paths;
    std::swap(batch.paths, batch.next_paths);
  }
  wait_for_transmittance(batch, stream);
  return rays;
}

bool Wavefront::can_fuse_first_bounce(const Batch& batch) const {
  return !batch.is_training() && has(KernelFeatures::product_shots, batch.features);
}

uint64_t Wavefront::start_round(Batch& batch, uint32_t& next_slot, const Stream& stream, Recorder* recorder) const {
  batch.path_count += take_slots(batch, next_slot);
  if (batch.first_camera_path < batch.path_count) run(Stage::generate, batch, stream);
  trace_path_rays(batch, stream, recorder);
  return batch.path_count;
}

uint64_t Wavefront::start_fused_round(Batch& batch, uint32_t& next_slot, const Stream& stream) const {
  const Batch earlier = batch;
  bool has_earlier_rays = batch.path_count > 0;
  const auto trace_earlier_rays = [&] {
    if (std::exchange(has_earlier_rays, false)) run(Stage::intersect, earlier, stream);
  };

  // Only the rays that hit take room, so one launch may leave the queue nearly empty. The earlier paths' rays keep the
  // GPU busy while the host reads how full it is.
  const uint32_t first_slot = next_slot;
  while ((batch.new_slots = take_slots(batch, next_slot)) > 0) {
    run(Stage::camera, batch, stream);
    request_counters(batch, stream);
    trace_earlier_rays();
    batch.path_count = batch.first_camera_path + wait_for_counters().camera_hits;
    if (batch.path_count > batch.hits.size() / 4 * 3) break;
  }
  trace_earlier_rays();
  return earlier.path_count + (batch.scene.is_reference_pass ? 0 : next_slot - first_slot);
}

void Wavefront::request_counters(const Batch& batch, const Stream& stream) const {
  check(cudaMemcpyAsync(&readback_->counters, batch.counters, sizeof(Counters), cudaMemcpyDeviceToHost, stream.get()),
        "counting paths");
  check(cudaEventRecord(counters_ready_.get(), stream.get()), "counting paths");
}

const Counters& Wavefront::wait_for_counters() const {
  check(cudaEventSynchronize(counters_ready_.get()), "counting paths");
  return readback_->counters;
}

void Wavefront::trace_path_rays(const Batch& batch, const Stream& stream, Recorder* recorder) const {
  // Where camera rays need a slower hit filter than the others, they get a launch of their own.
  Batch part = batch;
  if (batch.first_camera_path > 0 && batch.first_camera_path < batch.path_count &&
      batch.scene.camera_ray_filter != batch.scene.other_ray_filter) {
    part.path_count = batch.first_camera_path;
    run(Stage::intersect, part, stream);
    part.path_count = batch.path_count;
    part.first_ray = batch.first_camera_path;
  }
  run(Stage::intersect, part, stream, recorder);
}

void Wavefront::trace_shadow_rays(const Batch& batch, const Stream& stream, Recorder* recorder) const {
  if (!transmits(batch.scene)) return run(Stage::shadow, batch, stream, recorder);
  if (!batch.scene.has_null_surfaces) run(Stage::shadow, batch, stream);
  constexpr std::string_view doing = describe(Stage::transmit);
  check(cudaEventRecord(shadows_traced_.get(), stream.get()), doing);
  check(cudaStreamWaitEvent(transmit_stream_.get(), shadows_traced_.get()), doing);
  run(Stage::transmit, batch, transmit_stream_, recorder);
}

void Wavefront::wait_for_transmittance(const Batch& batch, const Stream& stream) const {
  if (!transmits(batch.scene)) return;
  // If the two streams share a hardware queue, as in `render`, an event holds up all that is launched after it. So it
  // is recorded only now.
  check(cudaEventRecord(transmitted_.get(), transmit_stream_.get()), describe(Stage::transmit));
  check(cudaStreamWaitEvent(stream.get(), transmitted_.get()), describe(Stage::transmit));
}

void Wavefront::run(Stage stage, const Batch& batch, const Stream& stream, Recorder* recorder) const {
  const auto [kernel, threads] = kernels_.choose(stage, batch, multiprocessors_);
  void* argument = const_cast<Batch*>(&batch);  // The launch only copies it.
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), threads.blocks(), threads.per_block, &argument, 0,
                         stream.get()),
        describe(stage));
  if (kernels_.are_checked) wait_for(stream, describe(stage));
  if (recorder != nullptr) recorder->read_after(stage, batch, stream);
}

KernelFeatures Wavefront::features_for(const kernel::SceneView& scene) const {
  return kernels_.are_checked ? KernelFeatures::all : compiled_set_for(scene.features);
}

Batch Wavefront::make_batch(const kernel::SceneView& scene, KernelFeatures features, kernel::FilmView film,
                            uint32_t first_record, bool is_training) const {
  Batch batch{.scene = scene,
              .features = features,
              .order = order_.span(),
              .film = film,
              .counters = counters_.data(),
              .stats = stats_.data(),
              .fault_report = &readback_->fault_report};
  constexpr uint32_t records_per_cache_line = 8;
  constexpr uint32_t records_per_log =
      kernel::TrainingLog::capacity * sizeof(kernel::TrainingVertex) / record_bytes + 1;
  // Slots with layers are large, so there are fewer of them.
  const uint32_t layers = film.layers.count();
  const uint32_t slots_each = is_training ? 1 : (layers > 0 ? 3 : slots_per_path);
  constexpr uint32_t records_per_state = sizeof(kernel::SampleState) / record_bytes;
  const uint32_t records_per_layers = layers > 0 ? records_per_state + divide_rounding_up(3 * layers, 4U) : 0;
  const uint32_t records_per_path =
      arrays_for(features) + slots_each * (1 + (is_training ? records_per_log : records_per_layers));
  const uint32_t length =
      (queues_.size() - first_record) / records_per_path / records_per_cache_line * records_per_cache_line;
  uint4* next = queues_.data() + first_record;
  const auto allocate = [&]<typename Record>(Span<Record>& array) {
    static_assert(sizeof(Record) == sizeof(uint4));
    array = {reinterpret_cast<Record*>(std::exchange(next, next + length)), length};
  };
  batch.paths.for_each_array(batch.features, allocate);
  batch.next_paths.for_each_array(batch.features, allocate);
  batch.shadows.for_each_array(batch.features, allocate);
  allocate(batch.hits);
  const uint32_t slots = length * slots_each;
  batch.results = {reinterpret_cast<kernel::SampleResult*>(std::exchange(next, next + slots)), slots};
  batch.generations.shift = std::bit_width((slots - 1) / Generations::most);
  if (layers > 0) {
    batch.layers.states = {reinterpret_cast<kernel::SampleState*>(next), slots};
    batch.layers.values = {reinterpret_cast<Rgb*>(next + size_t{slots} * records_per_state), slots * layers};
  }
  if (is_training) {
    batch.log_sizes = {reinterpret_cast<uint32_t*>(std::exchange(next, next + length)), length};
    batch.training_vertices = {reinterpret_cast<kernel::TrainingVertex*>(next), length * kernel::TrainingLog::capacity};
  }
  return batch;
}

}  // namespace twinray::cuda
