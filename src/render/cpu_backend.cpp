#include "render/cpu_backend.h"

#include <fmt/format.h>
#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "render/kernel/path.h"

namespace twinray {
namespace {

/// Pixels by samples. Splitting both ways keeps every core busy even on a tiny image.
using Block = tbb::blocked_range2d<uint32_t>;

template <kernel::Detail detail>
void trace_block(const kernel::SceneView& scene, kernel::FilmView film, const Block& block, kernel::Tally& tally) {
  uint64_t rays = 0;
  for (uint32_t pixel = block.rows().begin(); pixel < block.rows().end(); ++pixel) {
    film.add_samples(pixel, block.cols().begin(), block.cols().end(), tally, [&](uint32_t index) {
      kernel::SampleResult result;
      rays += kernel::finish_path<detail>(scene, {pixel, index}, kernel::start_path(scene, {pixel, index}), result);
      return result;
    });
  }
  atomic_add(tally.rays, rays);
}

class CpuBackend final : public Backend {
 public:
  std::string name() const override {
    const int threads = tbb::this_task_arena::max_concurrency();
    return fmt::format("{} thread{}", threads, threads == 1 ? "" : "s");
  }

  uint64_t upload(const FlatScene& scene) override {
    scene_ = scene.view();
    if (film_.counts.size() != scene_.camera.pixel_count()) clear_film();
    return 0;
  }

  kernel::Tally trace(const Pass& pass) override {
    constexpr uint32_t pixel_grain = 16;
    constexpr uint32_t sample_grain = 64;
    const Block all(pass.first_pixel, pass.first_pixel + pass.pixel_count, pixel_grain,  //
                    pass.first_sample, pass.first_sample + pass.sample_count, sample_grain);
    const auto trace_one = with_detail(scene_.detail, [](auto detail) { return &trace_block<detail>; });
    kernel::Tally tally;
    tbb::parallel_for(all, [&](const Block& block) { trace_one(scene_, film_.view(), block, tally); });
    return tally;
  }

  uint64_t small_pass() const override { return uint64_t{256} * tbb::this_task_arena::max_concurrency(); }

  void clear_film() override { film_.reset(scene_.camera.pixel_count()); }

  Film film() const override { return film_; }
  void set_film(Film film) override { film_ = std::move(film); }

  Image image() override {
    Image image(scene_.camera.width, scene_.camera.height);
    copy_means_to(image.pixels());
    if (scene_.has_transparent_background) {
      const std::span alpha = image.add_alpha();
      for (uint32_t pixel = 0; pixel < alpha.size(); ++pixel) alpha[pixel] = film_.view().alpha(pixel);
    }
    return image;
  }

  void copy_means_to(std::span<Rgb> means) override {
    const kernel::FilmView film = film_.view();
    tbb::parallel_for(0U, film.counts.size(), [&](uint32_t pixel) { means[pixel] = film.mean(pixel); });
  }

 private:
  kernel::SceneView scene_;
  Film film_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace twinray
