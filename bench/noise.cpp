// Measures what denoising and adaptive sampling gain, and prints a Markdown table. The error is the relative MSE,
// against two independent references whose own noise cancels out of it. It fails if an image's mean is not theirs.
//
// Usage: noise_bench cpu|gpu SCENE...     on the CPU the images are tiny, to try the program out

#include <fmt/format.h>

#include <algorithm>

#include "app/session/renderer/renderer.h"
#include "base/stopwatch.h"
#include "benchmark.h"
#include "cuda/gpu_backend.h"
#include "support/scenes.h"

namespace twinray {
namespace {

constexpr uint32_t seeds = 3;

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::string with_range(const std::vector<double>& values) {
  return fmt::format("{:.3g} ({:.3g}-{:.3g})", median_of(values), std::ranges::min(values), std::ranges::max(values));
}

/// Renders one scene in several ways, and compares each image with two references.
class Trial {
 public:
  Trial(Device device, const std::filesystem::path& file)
      : renderer_(device), scene_(load_scene(file).scene), divisor_(device == Device::gpu ? 2 : 120) {
    for (const uint32_t half : {0, 1}) {
      render(2048, seeds + half, {});
      references_.at(half) = renderer_.image();
    }
  }

  /// Returns, for each seed, the factor by which denoising reduces the error at 16 spp.
  std::vector<double> gains_of_denoising() {
    std::vector<double> gains;
    for (uint32_t seed = 0; seed < seeds; ++seed) {
      render(16, seed, {.keeps_variance = true});
      gains.push_back(error_of(renderer_.image()) / error_of(renderer_.denoised()));
    }
    return gains;
  }

  /// Compares adaptive sampling with uniform sampling at this spp, at equal error: by what factors it needs fewer
  /// samples and less time. The threshold is chosen to give about the same error, and the remaining difference is
  /// corrected for by assuming that the error falls as 1 / samples.
  std::string gains_of_adapting(uint32_t spp) {
    std::vector<double> in_samples;
    std::vector<double> in_time;
    for (uint32_t seed = 0; seed < seeds; ++seed) {
      const Progress uniform = render(spp, seed, {});
      const double uniform_error = error_of(renderer_.image());
      const auto threshold = static_cast<float>(sqrt(uniform_error * 256 / spp));
      const Progress adapted = render(4 * spp, seed, {.noise_threshold = threshold});
      const double cleaner = uniform_error / error_of(renderer_.image());
      in_samples.push_back(cleaner * static_cast<double>(uniform.samples) / static_cast<double>(adapted.samples));
      in_time.push_back(cleaner * uniform.seconds / adapted.seconds);
    }
    return with_range(in_samples) + " | " + with_range(in_time);
  }

  /// Times the denoiser at twice the resolution, writing into device memory as for the viewer. The first time includes
  /// tracing the AOVs that guide the filter.
  std::vector<double> milliseconds_of_denoising() {
    divisor_ /= 2;
    render(16, 0, {.keeps_variance = true});
    Image on_host = renderer_.denoised();  // This allocates what the filter needs.
    std::span<Rgb> pixels = on_host.pixels();
    const auto on_gpu = renderer_.device() == Device::gpu ? cuda::allocate(0, pixels.size_bytes()) : nullptr;
    if (on_gpu) pixels = {static_cast<Rgb*>(on_gpu.get()), pixels.size()};

    render(16, 1, {.keeps_variance = true});
    std::vector<double> times(10);
    for (double& time : times) {
      const Stopwatch stopwatch;
      renderer_.copy_denoised_to(pixels);
      time = 1000 * stopwatch.seconds();
    }
    return times;
  }

 private:
  Progress render(uint32_t spp, uint32_t seed, const RenderRegion& region) {
    scene_ = test::resized(std::move(scene_), 1920 / divisor_, 1080 / divisor_, spp);
    scene_.settings.seed = seed;
    renderer_.update(scene_, region);
    renderer_.restart();
    renderer_.render();
    return renderer_.progress();
  }

  /// Throws unless the image's mean is that of the references, to within 3% and what its noise explains.
  void check_mean(const Image& image) const {
    double expected = 0;
    double gap = 0;
    double variance = 0;
    for (size_t pixel = 0; pixel < image.pixels().size(); ++pixel) {
      const double value = mean(references_[0].value().pixels()[pixel] + references_[1].value().pixels()[pixel]) / 2;
      expected += value;
      gap += mean(image.pixels()[pixel]) - value;
      variance += square(mean(image.pixels()[pixel]) - value);
    }
    if (!(abs(gap) <= 0.03 * expected + 4 * sqrt(variance)))
      throw std::runtime_error(fmt::format("an image's mean is {:+.1f}% from the references'", 100 * gap / expected));
  }

  double error_of(const Image& image) const {
    check_mean(image);
    DVec3 total(0);
    for (size_t pixel = 0; pixel < image.pixels().size(); ++pixel) {
      const DVec3 value = image.pixels()[pixel];
      const DVec3 first = references_[0].value().pixels()[pixel];
      const DVec3 second = references_[1].value().pixels()[pixel];
      total += (value - first) * (value - second) / (first * second + 0.01);
    }
    return (total.x + total.y + total.z) / (3.0 * static_cast<double>(image.pixels().size()));
  }

  Renderer renderer_;
  Scene scene_;
  uint32_t divisor_;  ///< The resolution is 1920x1080 divided by this.
  std::array<std::optional<Image>, 2> references_;
};

void measure(Device device, const std::filesystem::path& file) {
  Trial trial(device, file);
  const std::vector denoising = trial.gains_of_denoising();
  const std::string against_64_spp = trial.gains_of_adapting(64);
  const std::string against_256_spp = trial.gains_of_adapting(256);
  const std::vector times = trial.milliseconds_of_denoising();
  fmt::print("| {} | {} | {} | {:.3g} | {} | {} |\n", file.parent_path().filename().string(), with_range(denoising),
             with_range({times.begin() + 1, times.end()}), times.front(), against_64_spp, against_256_spp);
  std::fflush(stdout);
}

}  // namespace
}  // namespace twinray

int main(int count, char** arguments) {
  return twinray::run_benchmark(count, arguments, [](std::span<char*> words) {
    if (words.size() < 2) throw std::runtime_error("usage: noise_bench cpu|gpu SCENE...");
    const auto device = std::string_view(words[0]) == "gpu" ? twinray::Device::gpu : twinray::Device::cpu;
    fmt::print(
        "| Scene | Denoised: times less error | Filter, ms | With its guides, ms "
        "| Adaptive against 64 spp: times fewer samples | Times sooner | Against 256 spp | Times sooner |\n"
        "|---|---|---|---|---|---|---|---|\n");
    for (const char* file : words.subspan(1)) twinray::measure(device, file);
  });
}
