#include "cuda/wavefront/recorder.h"

#include "cuda/runtime/memory.h"

namespace twinray::cuda {
namespace {

constexpr std::string_view doing = "recording paths";

/// The first records of a device's array, as far as it has them.
template <typename T>
std::vector<T> fetch(Span<T> array, uint32_t count, const Stream& stream) {
  std::vector<T> copy(min(count, array.size()));
  if (copy.empty()) return copy;
  check(cudaMemcpyAsync(copy.data(), array.data(), copy.size() * sizeof(T), cudaMemcpyDeviceToHost, stream.get()),
        doing);
  wait_for(stream, doing);
  return copy;
}

template <typename T>
Span<T> span_of(std::vector<T>& records) {
  return {records.data(), static_cast<uint32_t>(records.size())};
}

}  // namespace

Recorder::Recorder(const Batch& batch) : records(batch.path_count) {
  for (uint32_t slot = 0; slot < batch.path_count; ++slot) records[slot].sample = batch.sample_of(slot);
}

void Recorder::take_results(const Batch& batch, const Stream& stream, auto use) {
  const std::vector results = fetch(batch.results, static_cast<uint32_t>(records.size()), stream);
  for (const uint32_t slot : slots_) use(records[slot].steps.back(), results[slot].radiance);
  check(cudaMemsetAsync(batch.results.data(), 0, results.size() * sizeof(results[0]), stream.get()), doing);
}

void Recorder::read_after(Stage stage, const Batch& batch, const Stream& stream) {
  if (stage == Stage::intersect) {
    read_paths(batch, stream);
  } else if (stage == Stage::shade) {
    take_results(batch, stream, [](kernel::Step& step, Rgb added) { step.emitted = added; });
    read_shadow_rays(batch, stream);
  } else if (stage == Stage::shadow) {
    take_results(batch, stream,
                 [](kernel::Step& step, Rgb added) { step.is_blocked = !is_zero(step.direct) && is_zero(added); });
  }
}

void Recorder::read_paths(const Batch& batch, const Stream& stream) {
  const uint32_t scattered = batch.bounce > 0 ? batch.path_count : 0;  // A camera's path has only its ray.
  std::vector origins = fetch(batch.paths.origins, batch.path_count, stream);
  std::vector directions = fetch(batch.paths.directions, batch.path_count, stream);
  std::vector throughputs = fetch(batch.paths.throughputs, scattered, stream);
  std::vector light_hints = fetch(batch.paths.light_hints, scattered, stream);
  std::vector medium_stacks = fetch(batch.paths.medium_stacks, scattered, stream);
  const PathQueue paths{span_of(origins), span_of(directions), span_of(throughputs), span_of(light_hints),
                        span_of(medium_stacks)};
  const std::vector hits = fetch(batch.hits, batch.path_count, stream);

  slots_.resize(batch.path_count);
  for (uint32_t index = 0; index < batch.path_count; ++index) {
    const auto [path, slot] = paths.load(index, batch.bounce, batch.scene, batch.scene.detail);
    records.at(slot).steps.push_back({.path = path, .hit = hits[index]});
    slots_[index] = slot;
  }
}

void Recorder::read_shadow_rays(const Batch& batch, const Stream& stream) {
  const uint32_t count = fetch(Span(batch.counters, 1), 1, stream).front().shadow_rays;
  const std::vector origins = fetch(batch.shadows.origins, count, stream);
  const std::vector directions = fetch(batch.shadows.directions, count, stream);
  const std::vector radiances = fetch(batch.shadows.radiances, count, stream);
  for (size_t index = 0; index < origins.size(); ++index) {
    kernel::Step& step = records.at(directions[index].extra).steps.back();
    step.shadow_ray = {origins[index].vector, directions[index].vector, origins[index].extra};
    step.direct = radiances[index].vector;
  }
}

}  // namespace twinray::cuda
