#define TWINRAY_STANDARD_KERNELS

#include "cuda/aov_kernel.cuh"
#include "cuda/aov_tracer.h"
#include "cuda/runtime/launch.cuh"
#include "render/kernel/aovs/first_hit.h"

namespace twinray::cuda {
namespace {

/// The driver of a card that drives a display kills a launch that lasts a few seconds, so each casts about this many
/// rays at most. That still fills the largest cards.
constexpr uint32_t rays_per_launch = 1U << 23;

}  // namespace

uint64_t AovTracer::bytes_needed(std::span<const kernel::AovSlice> slices, uint32_t pixels,
                                 const FlatLabels& labels) const {
  uint64_t bytes = 0;
  for (const kernel::AovSlice slice : slices) {
    const auto plane = planes_.find(slice);
    const uint64_t words = uint64_t{pixels} * slice.channels;
    if (plane == planes_.end() || plane->second.size() < words) bytes += words * sizeof(uint32_t);
  }
  labels.view([&]<typename T>(const std::vector<T>& array) {
    if (std::get<DeviceBuffer<T>>(labels_).size() < array.size()) bytes += array.size() * sizeof(T);
    return Span<const T>();
  });
  return bytes;
}

void AovTracer::trace(const kernel::SceneView& scene, std::span<const kernel::AovSlice> slices, uint32_t samples,
                      const FlatLabels& labels) {
  constexpr std::string_view doing = "finding the passes";
  pixels_ = scene.film.pixels();
  kernel::AovTask task{.samples = samples};
  for (const kernel::AovSlice slice : slices)
    task.planes.add(slice, planes_[slice].at_least(*memory_, pixels_ * slice.channels));
  task.labels = labels.view([&]<typename T>(const std::vector<T>& array) {
    auto& buffer = std::get<DeviceBuffer<T>>(labels_);
    const Span<T> copy = buffer.at_least(*memory_, static_cast<uint32_t>(array.size()));
    if (!array.empty()) buffer.upload(array, 0, *stream_, doing);
    return Span<const T>(copy.data(), copy.size());
  });

  const bool has_guides =
      task.planes.need(kernel::AovSource::guide_rays) || task.planes.need(kernel::AovSource::mattes);
  const uint32_t rays_per_pixel = has_guides ? 32 : (task.planes.need(kernel::AovSource::first_samples) ? 8 : 1);
  const uint32_t blocks_per_launch = rays_per_launch / rays_per_pixel / block_size;
  const uint32_t blocks = scene.film.views * divide_rounding_up(scene.film.view_pixels(), block_size);
  AovKernel kernel =
      task.needs_all_features(scene) ? trace_aovs<KernelFeatures::all> : trace_aovs<KernelFeatures::surfaces_and_media>;
  if (!has(KernelFeatures::standard, scene.features)) kernel = extended_aov_kernel();
  for (uint32_t first = 0; first < blocks; first += blocks_per_launch)
    launch(kernel, {min(blocks - first, blocks_per_launch) * block_size}, stream_->get(), doing, scene, task, first);
  wait_for(*stream_, doing);
}

void AovTracer::copy_to(kernel::AovSlice slice, std::span<uint32_t> output) const {
  constexpr std::string_view doing = "copying a pass";
  planes_.at(slice).download(output.first(size_t{pixels_} * slice.channels), *stream_, doing);
  wait_for(*stream_, doing);
}

kernel::DenoiserGuides AovTracer::guides() const {
  return kernel::DenoiserGuides::from(pixels_, [&](kernel::AovSlice slice) { return planes_.at(slice).data(); });
}

void AovTracer::probe(const kernel::SceneView& scene, std::span<const kernel::Ray> rays,
                      std::span<kernel::ProbeHit> hits, std::span<std::byte> scratch) const {
  constexpr std::string_view doing = "casting rays";
  const size_t most = min<size_t>(scratch.size() / (sizeof(kernel::Ray) + sizeof(kernel::ProbeHit)), rays_per_launch);
  auto* const sent = reinterpret_cast<kernel::Ray*>(scratch.data());
  auto* const found = reinterpret_cast<kernel::ProbeHit*>(sent + most);
  for (size_t first = 0; first < rays.size(); first += most) {
    const auto count = static_cast<uint32_t>(min(most, rays.size() - first));
    check(cudaMemcpyAsync(sent, &rays[first], count * sizeof *sent, cudaMemcpyHostToDevice, stream_->get()), doing);
    launch(has(KernelFeatures::standard, scene.features) ? cast_probes : extended_probe_kernel(), {count},
           stream_->get(), doing, scene, Span<const kernel::Ray>(sent, count), Span(found, count));
    check(cudaMemcpyAsync(&hits[first], found, count * sizeof *found, cudaMemcpyDeviceToHost, stream_->get()), doing);
  }
  wait_for(*stream_, doing);
}

}  // namespace twinray::cuda
