#include "render/cpu/cpu_backend.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "render/cpu/film_resolver.h"
#include "render/cpu/for_each_batch.h"
#include "render/cpu/tracer.h"
#include "render/debug/checked_tracer.h"
#include "render/kernel/integrator/first_hit.h"

namespace twinray {
namespace {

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
    const std::vector<WorkTile> batches = split_evenly(tile, Tracer::batch_size_for(tile.size()));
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

  Image image() override { return film_.image(scene_.has_transparent_background); }

  void copy_means_to(std::span<Rgb> means) override {
    const kernel::FilmView film = film_.view();
    tbb::parallel_for(0U, film.counts.size(), [&](uint32_t pixel) { means[pixel] = film.mean(pixel); });
  }

  void trace_aovs(uint32_t samples) override {
    aov_pixels_.resize(scene_.film.pixels());
    tbb::parallel_for(0U, scene_.film.pixels(),
                      [&](uint32_t pixel) { aov_pixels_[pixel] = kernel::trace_first_hits(scene_, pixel, samples); });
  }

  std::vector<kernel::AovPixel> aov_pixels() override {
    add_statistics(film_, aov_pixels_);
    return aov_pixels_;
  }

  void copy_aov_to(kernel::AovSlice slice, std::span<uint32_t> words) override {
    const kernel::FilmView film = film_.view();
    tbb::parallel_for(0U, film.counts.size(), [&](uint32_t pixel) {
      film.copy_aov(pixel, aov_pixels_[pixel], slice, scene_.has_transparent_background,
                    {words.data(), static_cast<uint32_t>(words.size())});
    });
  }

  void denoise(std::span<Rgb> pixels, std::span<float> alpha) override {
    twinray::denoise(film_, aov_pixels_, pixels, alpha);
  }
  std::vector<float> noise() override { return noise_of(film_); }

 private:
  Tracers tracers_;
  kernel::SceneView scene_;
  Film film_;
  std::vector<uint32_t> active_pixels_;
  std::vector<kernel::AovPixel> aov_pixels_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(bool checks_indices) { return std::make_unique<CpuBackend>(checks_indices); }

}  // namespace twinray
