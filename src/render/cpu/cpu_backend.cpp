#include "render/cpu/cpu_backend.h"

#include <fmt/format.h>
#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "render/cpu/film_resolver.h"
#include "render/cpu/tracer.h"
#include "render/debug/checked_tracer.h"
#include "render/kernel/integrator/debug_views.h"
#include "render/kernel/integrator/first_hit.h"

namespace twinray {
namespace {

/// A task's range of pixels (rows) and samples (columns). Splitting both ways keeps every core busy even on a tiny
/// image.
using Block = tbb::blocked_range2d<uint32_t>;

void trace_block(Tracer tracer, const kernel::SceneView& scene, kernel::FilmView film, const Block& block,
                 kernel::TraceStats& stats) {
  uint64_t rays = 0;
  for (uint32_t row = block.rows().begin(); row < block.rows().end(); ++row) {
    const uint32_t pixel = film.active_pixel(row);
    film.add_samples(pixel, block.cols().begin(), block.cols().end(), stats, [&](uint32_t index) {
      kernel::SampleResult result;
      rays += tracer(scene, {scene.pixel_in_image(pixel), index}, result, nullptr);
      return kernel::postprocessed(scene, result);
    });
  }
  atomic_add(stats.rays, rays);
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(bool checks_indices) : checks_indices_(checks_indices) {}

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
    constexpr uint32_t pixel_grain = 16;
    constexpr uint32_t sample_grain = 64;
    const Block all(tile.first_pixel, tile.first_pixel + tile.pixel_count, pixel_grain,  //
                    tile.first_sample, tile.first_sample + tile.sample_count, sample_grain);
    kernel::FilmView film = film_.view();
    film.active_pixels = {active_pixels_.data(), static_cast<uint32_t>(active_pixels_.size())};
    kernel::TraceStats stats;
    const Tracer tracer = tracer_for(scene_, checks_indices_);
    tbb::parallel_for(all, [&](const Block& block) { trace_block(tracer, scene_, film, block, stats); });
    return stats;
  }

  void train_guide(const kernel::TrainingRun& run, std::span<kernel::CellSums> sums) override {
    train_on_cpu(scene_, run, sums, checks_indices_);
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
  bool checks_indices_;
  kernel::SceneView scene_;
  Film film_;
  std::vector<uint32_t> active_pixels_;
  std::vector<kernel::AovPixel> aov_pixels_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(bool checks_indices) { return std::make_unique<CpuBackend>(checks_indices); }

}  // namespace twinray
