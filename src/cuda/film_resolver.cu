#include "cuda/film_resolver.h"

#include "cuda/runtime/launch.cuh"
#include "render/denoise/network.h"
#include "render/denoise/restore.h"

namespace twinray::cuda {
namespace {

__global__ void find_noise(kernel::FilmView film, Span<float> noise) {
  if (thread_index() < noise.size()) noise[thread_index()] = film.noise(thread_index());
}

template <typename Step>
__global__ void __launch_bounds__(block_size, 4) denoise_step(const __grid_constant__ Step step, uint32_t first) {
  if (first + thread_index() < step.size()) step(first + thread_index());
}

/// The driver of a card that drives a display kills a launch that lasts a few seconds, so the slow kernels process an
/// image in parts. Each part is a whole number of blocks, and fills the largest cards.
constexpr uint32_t pixels_per_denoising_tile = 5U << 19;
constexpr uint32_t items_per_denoising_launch = 5U << 19;

}  // namespace

uint64_t FilmResolver::bytes_for(uint32_t pixels) {
  return pixels * (sizeof(kernel::AovPixel) + sizeof(Rgb) + sizeof(float)) + denoiser::weights().size_bytes();
}

uint64_t FilmResolver::least_scratch(const kernel::FilmShape& shape) {
  return max(denoiser::bytes_for_tile(denoiser::least_tile_pixels(shape.width, shape.height)),
             denoiser::bytes_to_restore(shape));
}

void FilmResolver::denoise(const kernel::FilmShape& shape, const kernel::NoisyImage& film,
                           const kernel::DenoiserGuides& guides, std::span<std::byte> scratch, std::span<Rgb> pixels,
                           std::span<float> alpha) {
  constexpr std::string_view doing = "denoising";
  if (denoiser_weights_.size() == 0) {
    denoiser_weights_ = {*memory_, static_cast<uint32_t>(denoiser::weights().size())};
    denoiser_weights_.upload(denoiser::weights(), 0, *stream_, doing);
  }

  constexpr uint32_t block_pixels = square(kernel::denoising_block);
  const uint64_t fitting = scratch.size() / denoiser::bytes_for_tile(block_pixels) * block_pixels;
  const uint32_t count = shape.pixels();
  const auto run = [&]<typename Step>(const Step& step) {
    for (uint32_t first = 0; first < step.size(); first += items_per_denoising_launch)
      launch(denoise_step<Step>, {min(step.size() - first, items_per_denoising_launch)}, stream_->get(), doing, step,
             first);
  };
  for (const denoiser::Tile& tile :
       denoiser::tiles_of(shape.width, shape.height, min<uint64_t>(fitting, pixels_per_denoising_tile))) {
    denoiser::Network({film, guides, shape.width, shape.height, tile.outer},
                      {denoiser_weights_.data(), denoiser_weights_.size()}, scratch.data(), run)
        .denoise(tile.inner, result_.at_least(*memory_, count), noise_.at_least(*memory_, count));
  }
  denoiser::restore_lost_light(shape, film, result_.at_least(*memory_, count), scratch.data(), run);
  if (!alpha.empty()) noise_.download(alpha, *stream_, doing);
  check(cudaMemcpyAsync(pixels.data(), result_.data(), count * sizeof(Rgb), cudaMemcpyDefault, stream_->get()), doing);
  wait_for(*stream_, doing);
}

std::vector<float> FilmResolver::noise(kernel::FilmView film) {
  constexpr std::string_view doing = "measuring the noise";
  const uint32_t pixels = film.counts.size();
  launch(find_noise, {pixels}, stream_->get(), doing, film, noise_.at_least(*memory_, pixels));
  std::vector<float> noise(pixels);
  noise_.download(noise, *stream_, doing);
  wait_for(*stream_, doing);
  return noise;
}

}  // namespace twinray::cuda
