#include "render/cpu/cpu_backend.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "render/cpu/film_resolver.h"
#include "render/cpu/for_each_batch.h"
#include "render/cpu/tracer.h"
#include "render/debug/checked_tracer.h"
#include "render/device/aov_images.h"
#include "render/kernel/aovs/first_hit.h"

namespace twinray {
namespace {

auto span_of(const auto& array) { return Span(array.data(), static_cast<uint32_t>(array.size())); }

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(bool checks_indices) : tracers_(Tracer(checks_indices)) {}

  std::string name() const override {
    const int threads = tbb::this_task_arena::max_concurrency();
    return fmt::format("{} thread{}", threads, threads == 1 ? "" : "s");
  }

  uint64_t upload(const FlatScene& scene) override {
    scene_ = scene.view();
    if (film_.shape != scene_.film) clear_film();
    return 0;
  }

  void set_active_pixels(std::span<const uint32_t> pixels) override {
    active_pixels_.assign(pixels.begin(), pixels.end());
  }

  kernel::TraceStats trace(const WorkTile& tile) override {
    kernel::FilmView film = film_.view();
    film.active_pixels = {active_pixels_.data(), static_cast<uint32_t>(active_pixels_.size())};
    kernel::TraceStats stats;
    std::vector<WorkTile> batches;
    for (const WorkTile& part : split_at_views(tile, scene_.film.view_pixels()))
      std::ranges::copy(split_evenly(part, Tracer::batch_size_for(tile.size())), std::back_inserter(batches));
    for_each_batch(batches.size(), [&](size_t index) { tracers_.local().trace(scene_, batches[index], film, stats); });
    return stats;
  }

  void train_guide(const kernel::TrainingRun& run, std::span<kernel::CellSums> sums) override {
    train_on_cpu(scene_, run, sums, tracers_);
  }

  std::vector<kernel::PathRecord> record(const WorkTile& tile) override { return record_on_cpu(scene_, tile); }

  uint64_t initial_tile_size() const override { return uint64_t{256} * tbb::this_task_arena::max_concurrency(); }

  void clear_film() override { film_.reset(scene_.film); }

  Film film() const override { return film_; }
  const Film* film_on_host() const override { return &film_; }
  void set_film(Film film) override { film_ = std::move(film); }

  void resolve(kernel::FilmValue value, std::span<uint32_t> output) override { film_.resolve(value, output); }

  void copy_aov_to(kernel::AovSlice slice, std::span<uint32_t> output) override {
    std::ranges::copy(aovs_.values<uint32_t>(slice), output.begin());
  }

  void denoise(kernel::FilmPart part, std::span<Rgb> pixels, std::span<float> alpha) override {
    twinray::denoise(film_, part, aovs_.guides(), pixels, alpha);
  }

  void copy_from_host(std::span<const Rgb> pixels, std::span<Rgb> output) override {
    std::ranges::copy(pixels, output.begin());
  }

  void trace_aovs(std::span<const kernel::AovSlice> slices, uint32_t samples, const FlatLabels& labels) override {
    if (aovs_.pixels() != scene_.film.pixels()) aovs_ = AovImages(scene_.film.pixels());
    kernel::AovTask task{.labels = labels.view([](const auto& array) { return span_of(array); }), .samples = samples};
    for (const kernel::AovSlice slice : slices) task.planes.add(slice, span_of(aovs_.add(slice)));
    const auto run = task.needs_all_features(scene_)
                         ? &kernel::AovTask::run<kernel::KernelFeatures::all>
                         : &kernel::AovTask::run<kernel::KernelFeatures::surfaces_and_media>;
    tbb::parallel_for(0U, scene_.film.views, [&](uint32_t view) {
      kernel::SceneView scene = scene_;
      scene.choose_view(view);
      tbb::parallel_for(0U, scene.film.pixels(), [&](uint32_t pixel) { (task.*run)(scene, view, pixel); });
    });
  }

  void probe(std::span<const kernel::Ray> rays, std::span<kernel::ProbeHit> hits) override {
    tbb::parallel_for(size_t{0}, rays.size(), [&](size_t index) { hits[index] = kernel::probe(scene_, rays[index]); });
  }
  std::vector<float> noise() override { return noise_of(film_); }

 private:
  Tracers tracers_;
  kernel::SceneView scene_;
  Film film_;
  std::vector<uint32_t> active_pixels_;
  AovImages aovs_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(bool checks_indices) { return std::make_unique<CpuBackend>(checks_indices); }

}  // namespace twinray
