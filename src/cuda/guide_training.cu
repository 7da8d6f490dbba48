#include "cuda/guide_training.h"

#include "cuda/runtime/launch.cuh"

namespace twinray::cuda {
namespace {

__global__ void list_pixels(kernel::TrainingRun run, Span<uint32_t> pixels) {
  if (thread_index() < pixels.size()) pixels[thread_index()] = run.pixel(thread_index());
}

/// Adds the logs of a batch's finished paths to the guide's statistics.
__global__ void add_logs(const __grid_constant__ Batch batch, Span<kernel::CellSums> sums) {
  const uint32_t slot = thread_index();
  if (slot >= batch.path_count) return;
  const kernel::SampleId sample = batch.sample_of(slot);
  batch.load_log(slot).add_to(sums, batch.scene.guide, {batch.scene.seed, sample.pixel, sample.index});
}

/// The bytes that are borrowed from the wavefront, for the sums and then for the list of pixels.
uint64_t bytes_to_borrow(const kernel::TrainingRun& run, size_t cells) {
  return divide_rounding_up<uint64_t>(cells * sizeof(kernel::CellSums) + run.count * sizeof(uint32_t), 128) * 128;
}

}  // namespace

bool has_room_to_train(const Wavefront& wavefront, const kernel::TrainingRun& run, size_t cells) {
  return bytes_to_borrow(run, cells) <= wavefront.scratch().size() / 2;
}

void train_on_gpu(Wavefront& wavefront, const kernel::SceneView& scene, const kernel::TrainingRun& run,
                  std::span<kernel::CellSums> sums, const Stream& stream) {
  constexpr std::string_view doing = "training the path guide";
  std::byte* const scratch = wavefront.scratch().data();
  const Span<kernel::CellSums> on_device(reinterpret_cast<kernel::CellSums*>(scratch),
                                         static_cast<uint32_t>(sums.size()));
  const Span<uint32_t> pixels(reinterpret_cast<uint32_t*>(scratch + sums.size_bytes()), run.count);

  check(run.first == 0
            ? cudaMemsetAsync(on_device.data(), 0, sums.size_bytes(), stream.get())
            : cudaMemcpyAsync(on_device.data(), sums.data(), sums.size_bytes(), cudaMemcpyHostToDevice, stream.get()),
        doing);
  launch(list_pixels, {run.count}, stream.get(), doing, run, pixels);
  wavefront.trace_training(
      for_training(scene), {0, run.count, run.first_sample, run.sample_count}, {pixels.data(), pixels.size()},
      bytes_to_borrow(run, sums.size()), stream,
      [&](const Batch& batch) { launch(add_logs, {batch.path_count}, stream.get(), doing, batch, on_device); });
  check(cudaMemcpyAsync(sums.data(), on_device.data(), sums.size_bytes(), cudaMemcpyDeviceToHost, stream.get()), doing);
  wait_for(stream, doing);
}

}  // namespace twinray::cuda
