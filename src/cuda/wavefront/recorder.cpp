#include "cuda/wavefront/recorder.h"

#include <memory>

#include "cuda/runtime/memory.h"

namespace twinray::cuda {
namespace {

constexpr std::string_view activity = "recording paths";

/// Downloads the first `count` elements of a device array, or all of them if it has fewer.
template <typename T>
std::vector<T> download_prefix(Span<T> array, uint32_t count, const Stream& stream) {
  std::vector<T> copy(min(count, array.size()));
  if (copy.empty()) return copy;
  check(cudaMemcpyAsync(copy.data(), array.data(), copy.size() * sizeof(T), cudaMemcpyDeviceToHost, stream.get()),
        activity);
  wait_for(stream, activity);
  return copy;
}

/// A copy on the host of the first items of a device's queue.
template <typename Queue>
class HostQueue : public Queue {
 public:
  HostQueue(const Queue& queue, uint32_t count, KernelFeatures features, const Stream& stream) : Queue(queue) {
    this->for_each_array(features, [&]<typename Record>(Span<Record>& array) {
      const auto copy = std::make_shared<std::vector<Record>>(download_prefix(array, count, stream));
      array = {copy->data(), static_cast<uint32_t>(copy->size())};
      copies_.push_back(copy);
    });
  }

 private:
  std::vector<std::shared_ptr<void>> copies_;
};

}  // namespace

Recorder::Recorder(const Batch& batch) : records(batch.tile.size()) {
  for (uint32_t slot = 0; slot < records.size(); ++slot) records[slot].sample = batch.sample_of(slot);
}

void Recorder::take_results(const Batch& batch, const Stream& stream, auto use) {
  const std::vector results = download_prefix(batch.results, static_cast<uint32_t>(records.size()), stream);
  for (const uint32_t slot : slots_) use(records[slot].steps.back(), results[slot].radiance);
  check(cudaMemsetAsync(batch.results.data(), 0, results.size() * sizeof(results[0]), stream.get()), activity);
}

void Recorder::read_after(Stage stage, const Batch& batch, const Stream& stream) {
  if (stage == Stage::intersect) {
    read_paths(batch, stream);
  } else if (stage == Stage::shade) {
    take_results(batch, stream, [](kernel::Step& step, Rgb added) { step.emitted = added; });
    read_shadow_rays(batch, stream);
  } else if (stage == Stage::shadow || stage == Stage::transmit) {
    take_results(batch, stream, [](kernel::Step& step, Rgb added) { step.arrived = added; });
  }
}

void Recorder::read_paths(const Batch& batch, const Stream& stream) {
  const HostQueue paths(batch.paths, batch.path_count, batch.queued(batch.features), stream);
  const std::vector hits = download_prefix(batch.hits, batch.path_count, stream);

  slots_.resize(batch.path_count);
  for (uint32_t index = 0; index < batch.path_count; ++index) {
    const kernel::Path path = batch.load_path(paths, index, batch.features);
    records.at(path.slot).steps.push_back({.path = path, .hit = hits[index]});
    slots_[index] = path.slot;
  }
}

void Recorder::read_shadow_rays(const Batch& batch, const Stream& stream) {
  const uint32_t count = download_prefix(Span(batch.counters, 1), 1, stream).front().shadow_rays;
  const HostQueue shadows(batch.shadows, count, batch.features, stream);
  for (uint32_t index = 0; index < count; ++index) {
    kernel::ShadowRay shadow;
    shadows.load(index, shadow, batch.features);
    kernel::Step& step = records.at(shadow.slot).steps.back();
    step.shadow_ray = shadow.ray();
    step.direct = shadow.radiance;
  }
}

}  // namespace twinray::cuda
