#include "cuda/guide_training.h"

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/memory.h"
#include "render/kernel/integrator/schedule.h"

// An epoch has too few paths for the wavefront, whose every bounce waits for the slowest ray. Here each thread follows
// whole paths, and logs them. A second kernel adds the logs to the guide's statistics.

namespace twinray::cuda {
namespace {

using kernel::KernelFeatures;
using kernel::TrainingLog;
using kernel::TrainingVertex;

constexpr uint32_t blocks_per_multiprocessor = 4;
constexpr uint64_t bytes_per_path = TrainingLog::capacity * sizeof(TrainingVertex) + sizeof(uint32_t);
constexpr uint32_t least_paths_at_once = 1U << 14;

struct TrainingBatch {
  kernel::SceneView scene;
  kernel::TrainingRun run;
  Span<kernel::CellSums> sums;
  Span<TrainingVertex> vertices;
  Span<uint32_t> log_sizes;
  uint32_t* paths_taken;

  __device__ kernel::SampleId sample_of(uint32_t path) const {
    return {run.pixel(path, scene.camera.pixel_count()), run.sample_index(path)};
  }

  __device__ TrainingLog log_of(uint32_t path, uint32_t size) const {
    return TrainingLog({&vertices[path * TrainingLog::capacity], TrainingLog::capacity}, size);
  }
};

/// A lane whose path has ended starts another at the next bounce, so the warp stays full.
template <KernelFeatures features>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor)
    trace_paths(const __grid_constant__ TrainingBatch batch) {
  kernel::Path path;
  kernel::SampleId sample{};
  uint32_t index = 0;
  uint32_t log_size = 0;
  bool has_work = true;
  for (bool is_on_path = false; __any_sync(~0U, has_work);) {
    if (has_work && !is_on_path) {
      index = atomicAdd(batch.paths_taken, 1);
      has_work = index < batch.run.count;
      sample = batch.sample_of(min(index, batch.run.count - 1));
      path = kernel::start_path<kernel::TimePolicyFor<features>>(batch.scene, sample);
      log_size = 0;
    }
    __syncwarp();
    if (has_work) {
      TrainingLog log = batch.log_of(index, log_size);
      kernel::SampleResult result;
      uint32_t rays = 0;
      is_on_path = kernel::advance_path<features>(batch.scene, sample, path, result, rays, &log);
      batch.log_sizes[index] = log_size = log.size();
    }
  }
}

__global__ void add_logs(const __grid_constant__ TrainingBatch batch) {
  const uint32_t path = thread_index();
  if (path >= batch.run.count) return;
  const kernel::SampleId sample = batch.sample_of(path);
  batch.log_of(path, batch.log_sizes[path])
      .add_to(batch.sums, batch.scene.guide, {batch.scene.seed, sample.pixel, sample.index});
}

auto trace_kernel_for(KernelFeatures features) {
  if (has(KernelFeatures::guiding, features)) return trace_paths<KernelFeatures::guiding>;
  return has(KernelFeatures::common_interior, features) ? trace_paths<KernelFeatures::common_interior>
                                                        : trace_paths<KernelFeatures::all>;
}

/// The bytes at the start of the scratch memory, which hold the counter of paths and then the sums.
uint64_t header_bytes(size_t cells) {
  return divide_rounding_up<uint64_t>(16 + cells * sizeof(kernel::CellSums), 16) * 16;
}

}  // namespace

uint64_t GuideTraining::least_scratch(size_t cells) {
  return header_bytes(cells) + least_paths_at_once * bytes_per_path;
}

void GuideTraining::train(const kernel::SceneView& scene, const kernel::TrainingRun& run,
                          std::span<kernel::CellSums> sums, std::span<std::byte> scratch, uint32_t multiprocessors,
                          const Stream& stream) {
  constexpr std::string_view doing = "training the path guide";
  const uint64_t header = header_bytes(sums.size());
  const auto at_once = static_cast<uint32_t>(min<uint64_t>((scratch.size() - header) / bytes_per_path, run.count));
  auto* const vertices = reinterpret_cast<TrainingVertex*>(scratch.data() + header);
  TrainingBatch batch{
      .scene = for_training(scene),
      .run = run,
      .sums = {reinterpret_cast<kernel::CellSums*>(scratch.data() + 16), static_cast<uint32_t>(sums.size())},
      .vertices = {vertices, at_once * TrainingLog::capacity},
      .log_sizes = {reinterpret_cast<uint32_t*>(vertices + at_once * TrainingLog::capacity), at_once},
      .paths_taken = reinterpret_cast<uint32_t*>(scratch.data())};

  check(cudaMemcpyAsync(batch.sums.data(), sums.data(), sums.size_bytes(), cudaMemcpyHostToDevice, stream.get()),
        doing);
  for (uint32_t done = 0; done < run.count; done += batch.run.count) {
    batch.run.first = run.first + done;
    batch.run.count = min(at_once, run.count - done);
    check(cudaMemsetAsync(batch.paths_taken, 0, sizeof(uint32_t), stream.get()), doing);
    launch(trace_kernel_for(scene.features),
           {min(batch.run.count, multiprocessors * blocks_per_multiprocessor * block_size)}, stream.get(), doing,
           batch);
    launch(add_logs, {batch.run.count}, stream.get(), doing, batch);
  }

  // The sums change only once nothing can fail.
  downloaded_.resize(sums.size());
  check(cudaMemcpyAsync(downloaded_.data(), batch.sums.data(), sums.size_bytes(), cudaMemcpyDeviceToHost, stream.get()),
        doing);
  wait_for(stream, doing);
  std::ranges::copy(downloaded_, sums.begin());
}

}  // namespace twinray::cuda
