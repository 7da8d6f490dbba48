#include "cuda/gpu_backend.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mutex>

#include "base/error.h"
#include "cuda/aov_tracer.h"
#include "cuda/bvh_builder.h"
#include "cuda/device_film.h"
#include "cuda/device_scene.h"
#include "cuda/diagnosis.h"
#include "cuda/film_resolver.h"
#include "cuda/guide_training.h"
#include "cuda/runtime/scoped_device.h"
#include "cuda/wavefront/wavefront.h"
#include "render/cpu/film_resolver.h"
#include "render/cpu/tracer.h"
#include "render/device/aov_images.h"

namespace twinray::cuda {
namespace {

class GpuBackend final : public Backend {
  /// Runs `work` with this GPU current. CUDA keeps a current device for each thread, and any thread may call a back
  /// end.
  auto on_own_device(auto work) const { return on_device(options_.index, work); }

 public:
  explicit GpuBackend(const GpuOptions& options) : options_(options), memory_(options.memory_cap) {
    check(cudaGetDeviceProperties(&properties_, static_cast<int>(options.index)), "reading its properties");
    stream_ = on_own_device(make_stream);
  }
  GpuBackend(const GpuBackend&) = delete;
  GpuBackend& operator=(const GpuBackend&) = delete;
  ~GpuBackend() override { while_freeing_.emplace(options_.index); }

  std::string name() const override { return properties_.name; }

  WideBvh build_bvh(std::span<const Bounds> boxes, const SahCosts& costs) override {
    constexpr uint32_t min_boxes_for_gpu = 1U << 15;
    if (const bvh::Extent extent = bvh::extent_of(boxes); extent.count >= min_boxes_for_gpu) {
      const std::scoped_lock lock(build_mutex_);
      if (boxes.size() * building_bytes_per_box <= on_own_device([&] { return memory_.available(); })) {
        return on_own_device([&] {
          if (!bvh_builder_) bvh_builder_.emplace(memory_, stream_);
          return bvh_builder_->build(boxes, extent, costs);
        });
      }
    }
    return Backend::build_bvh(boxes, costs);
  }

  uint64_t upload(const FlatScene& scene) override {
    on_host_ = &scene;
    return on_own_device([&] { return allocate_and_upload(scene); });
  }

  void set_active_pixels(std::span<const uint32_t> pixels) override {
    on_own_device([&] { film_.set_active_pixels(pixels, stream_); });
  }

  kernel::TraceStats trace(const WorkTile& tile) override {
    return on_own_device([&] { return wavefront_.value().trace(scene_.view(), tile, film_.view(), stream_); });
  }

  std::optional<kernel::TraceStats> trace_unless(const Interrupt& is_interrupted, const WorkTile& tile) override {
    return on_own_device(
        [&] { return wavefront_.value().trace_unless(is_interrupted, scene_.view(), tile, film_.view(), stream_); });
  }

  void train_guide(const kernel::TrainingRun& run, std::span<kernel::CellSums> sums) override {
    // The CPU gives the same sums, and has the training that checks indices.
    if (options_.checks_indices || !has_room_to_train(wavefront_.value(), run, sums.size())) {
      Tracers tracers(Tracer(options_.checks_indices));
      return train_on_cpu(on_host_->view(), run, sums, tracers);
    }
    on_own_device([&] { train_on_gpu(wavefront_.value(), scene_.view(), run, sums, stream_); });
  }

  std::vector<kernel::PathRecord> record(const WorkTile& tile) override {
    return on_own_device([&] { return wavefront_.value().record(scene_.view(), tile, stream_); });
  }

  uint64_t initial_tile_size() const override { return uint64_t{1 << 14} * multiprocessors(); }

  void clear_film() override {
    on_own_device([&] { film_.clear(stream_); });
  }

  Film film() const override {
    return on_own_device([&] { return film_.download(stream_); });
  }

  void set_film(Film film) override {
    on_own_device([&] { film_.upload(film, stream_); });
  }

  void resolve(kernel::FilmValue value, std::span<uint32_t> output) override {
    on_own_device([&] { film_.resolve(value, output, stream_); });
  }

  void trace_aovs(std::span<const kernel::AovSlice> slices, uint32_t samples, const FlatLabels& labels) override {
    on_own_device([&] {
      // Room is set aside only with a film that keeps squares. Otherwise the queues may have to give way.
      if (const uint64_t bytes = aovs_.bytes_needed(slices, film_.pixels(), labels);
          bytes > 0 && bytes > memory_.available())
        allocate_queues(bytes);
      aovs_.trace(scene_.view(), slices, samples, labels);
    });
  }

  void copy_aov_to(kernel::AovSlice slice, std::span<uint32_t> output) override {
    on_own_device([&] { aovs_.copy_to(slice, output); });
  }

  void probe(std::span<const kernel::Ray> rays, std::span<kernel::ProbeHit> hits) override {
    on_own_device([&] { aovs_.probe(scene_.view(), rays, hits, wavefront_.value().scratch()); });
  }

  void denoise(kernel::FilmPart part, std::span<Rgb> pixels, std::span<float> alpha) override {
    on_own_device([&] {
      const std::span scratch = wavefront_.value().scratch();
      if (scratch.size() >= FilmResolver::least_scratch(film_.shape()))
        return resolver_.denoise(film_.shape(), {film_.view(), part}, aovs_.guides(), scratch, pixels, alpha);

      // Under a tight cap on memory the CPU does it, with the same bits.
      std::vector<Rgb> colors(film_.pixels());
      AovImages on_host(film_.pixels());
      for (const kernel::AovSlice slice : kernel::DenoiserGuides::slices) aovs_.copy_to(slice, on_host.add(slice));
      twinray::denoise(film_.download(stream_), part, on_host.guides(), colors, alpha);
      copy_from_host(colors, pixels);
    });
  }

  void copy_from_host(std::span<const Rgb> pixels, std::span<Rgb> output) override {
    on_own_device([&] {
      check(cudaMemcpy(output.data(), pixels.data(), pixels.size_bytes(), cudaMemcpyDefault), "copying an image");
    });
  }

  std::vector<float> noise() override {
    return on_own_device([&] { return resolver_.noise(film_.view()); });
  }

  uint64_t peak_gpu_memory() const override { return memory_.peak(); }

 private:
  uint64_t allocate_and_upload(const FlatScene& scene) {
    const kernel::FilmShape& shape = scene.constants.film;
    if (wavefront_ && film_.has_room_for(shape)) {
      // The wavefront's queues take gigabytes, so they are kept through edits and for smaller images, unless their
      // memory is needed.
      film_.reshape(shape, stream_);
      if (scene_.has_room_for(scene)) return scene_.upload(scene, 0, stream_);
      const uint64_t needed = DeviceScene::bytes_for(scene);
      const uint64_t available = memory_.available();
      if (needed <= available) return scene_.upload(scene, (available - needed) / 4, stream_);
    }

    // The scene and the film must fit entirely. The wavefront's queues are sized to the memory that remains.
    const uint64_t for_scene = DeviceScene::bytes_for(scene) + Wavefront::bytes_for(Wavefront::min_capacity);
    const uint64_t for_resolving = shape.keeps_squares ? FilmResolver::bytes_for(shape.pixels()) : 0;
    memory_.require_total(for_scene + for_resolving + DeviceFilm::bytes_for(shape));
    wavefront_.reset();
    resolver_ = {memory_, stream_};
    if (shape != film_.shape()) aovs_ = {memory_, stream_};
    if (shape != film_.shape()) film_ = {};
    const uint64_t for_film = film_.pixels() == 0 ? DeviceFilm::bytes_for(shape) : 0;
    if (memory_.available() < for_scene + for_film) scene_.clear();
    if (film_.pixels() == 0) film_ = DeviceFilm(memory_, shape, stream_);

    const uint64_t spare = memory_.available() - min(memory_.available(), for_scene);
    const uint64_t copied = scene_.upload(scene, spare / 4, stream_);
    allocate_queues(for_resolving);
    return copied;
  }

  /// Gives the wavefront what it can use of the free memory, less `reserved` bytes.
  void allocate_queues(uint64_t reserved) {
    wavefront_.reset();
    const uint64_t for_queues = memory_.available() - min(memory_.available(), reserved);
    wavefront_.emplace(memory_, Wavefront::capacity_for(for_queues, film_.pixels()), multiprocessors(),
                       options_.checks_indices ? checked_kernels : fast_kernels);
  }

  uint32_t multiprocessors() const { return properties_.multiProcessorCount; }

  /// The destructor sets this. It comes first, so that the GPU stays current until the other members have been freed.
  std::optional<ScopedDevice> while_freeing_;
  GpuOptions options_;
  cudaDeviceProp properties_{};
  Stream stream_;
  DeviceMemory memory_;
  std::mutex build_mutex_;
  std::optional<GpuBvhBuilder> bvh_builder_;
  const FlatScene* on_host_ = nullptr;
  DeviceScene scene_{memory_};
  DeviceFilm film_;
  FilmResolver resolver_{memory_, stream_};
  AovTracer aovs_{memory_, stream_};
  std::optional<Wavefront> wavefront_;
};

}  // namespace

std::optional<std::string> find_problem(uint32_t index) { return diagnose(start_cuda(index)); }

std::vector<std::string> visible_gpus() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) count = 0;
  static_cast<void>(cudaGetLastError());

  std::vector<std::string> uuids;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "reading its properties");
    uuids.push_back(fmt::format("{:02x}", fmt::join(std::as_bytes(std::span(properties.uuid.bytes)), "")));
  }
  return uuids;
}

std::unique_ptr<Backend> make_gpu_backend(const GpuOptions& options) {
  if (const auto problem = find_problem(options.index)) throw DeviceError(*problem);
  return std::make_unique<GpuBackend>(options);
}

std::shared_ptr<void> allocate(uint32_t gpu_index, uint64_t bytes) {
  void* block = nullptr;
  on_device(gpu_index, [&] { check(cudaMalloc(&block, bytes), "allocating an image"); });
  return {block, [gpu_index](void* freed) {
            const ScopedDevice device(gpu_index);
            static_cast<void>(cudaFree(freed));
          }};
}

std::shared_ptr<void> allocate_pinned(uint32_t gpu_index, uint64_t bytes) {
  void* block = nullptr;
  on_device(gpu_index, [&] { check(cudaMallocHost(&block, bytes), "pinning host memory"); });
  return {block, [gpu_index](void* freed) {
            const ScopedDevice device(gpu_index);
            static_cast<void>(cudaFreeHost(freed));
          }};
}

}  // namespace twinray::cuda
