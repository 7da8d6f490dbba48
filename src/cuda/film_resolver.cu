#include "cuda/film_resolver.h"

#include "base/huge_pages.h"
#include "cuda/runtime/launch.cuh"
#include "render/denoise/network.h"
#include "render/denoise/restore.h"
#include "render/kernel/integrator/first_hit.h"

namespace twinray::cuda {
namespace {

__global__ void __launch_bounds__(block_size)
    trace_aov_pixels(const __grid_constant__ kernel::SceneView scene, uint32_t samples,
                     Span<kernel::AovPixel> aov_pixels, uint32_t first) {
  const uint32_t pixel = first + thread_index();
  if (pixel < aov_pixels.size()) aov_pixels[pixel] = kernel::trace_first_hits(scene, pixel, samples);
}

__global__ void add_statistics(kernel::FilmView film, Span<kernel::AovPixel> aov_pixels) {
  if (thread_index() < aov_pixels.size()) film.add_statistics(thread_index(), aov_pixels[thread_index()]);
}

__global__ void copy_aov(kernel::FilmView film, Span<kernel::AovPixel> aov_pixels, kernel::AovSlice slice,
                         bool is_transparent, Span<uint32_t> output) {
  if (thread_index() < aov_pixels.size())
    film.copy_aov(thread_index(), aov_pixels[thread_index()], slice, is_transparent, output);
}

__global__ void find_noise(kernel::FilmView film, Span<float> noise) {
  if (thread_index() < noise.size()) noise[thread_index()] = film.noise(thread_index());
}

template <typename Step>
__global__ void __launch_bounds__(block_size, 4) denoise_step(const __grid_constant__ Step step, uint32_t first) {
  if (first + thread_index() < step.size()) step(first + thread_index());
}

/// The driver of a card that drives a display kills a launch that lasts a few seconds, so the slow kernels process an
/// image in parts. Each part is a whole number of blocks, and fills the largest cards.
constexpr uint32_t pixels_per_aov_launch = 1U << 18;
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

template <typename T>
Span<T> FilmResolver::room_for(DeviceBuffer<T>& buffer, uint32_t size) {
  if (buffer.size() < size) {
    buffer = {};
    buffer = {*memory_, size};
  }
  return {buffer.data(), size};
}

void FilmResolver::trace_aovs(const kernel::SceneView& scene, uint32_t samples) {
  constexpr std::string_view doing = "finding the passes";
  const uint32_t pixels = scene.film.pixels();
  const Span<kernel::AovPixel> aov_pixels = room_for(aov_pixels_, pixels);
  for (uint32_t first = 0; first < pixels; first += pixels_per_aov_launch)
    launch(trace_aov_pixels, {min(pixels - first, pixels_per_aov_launch)}, stream_->get(), doing, scene, samples,
           aov_pixels, first);
  wait_for(*stream_, doing);
}

std::vector<kernel::AovPixel> FilmResolver::aov_pixels(kernel::FilmView film) {
  constexpr std::string_view doing = "downloading the passes";
  const uint32_t pixels = film.counts.size();
  launch(add_statistics, {pixels}, stream_->get(), doing, film, room_for(aov_pixels_, pixels));

  // Touching fresh pages of the usual size would take longer than the download.
  std::vector<kernel::AovPixel> aov_pixels;
  aov_pixels.reserve(pixels);
  prefer_huge_pages(aov_pixels.data(), pixels * sizeof(kernel::AovPixel));
  aov_pixels.resize(pixels);
  aov_pixels_.download(aov_pixels, *stream_, doing);
  wait_for(*stream_, doing);
  return aov_pixels;
}

void FilmResolver::copy_aov_to(kernel::FilmView film, kernel::AovSlice slice, bool is_transparent,
                               std::span<uint32_t> output) {
  constexpr std::string_view doing = "copying a pass";
  const uint32_t pixels = film.counts.size();
  launch(copy_aov, {pixels}, stream_->get(), doing, film, room_for(aov_pixels_, pixels), slice, is_transparent,
         Span<uint32_t>(output.data(), pixels * slice.channels));
  wait_for(*stream_, doing);
}

void FilmResolver::denoise(const kernel::FilmShape& shape, kernel::FilmView film, std::span<std::byte> scratch,
                           std::span<Rgb> pixels, std::span<float> alpha) {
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
    denoiser::Network({film, {aov_pixels_.data(), count}, shape.width, shape.height, tile.outer},
                      {denoiser_weights_.data(), denoiser_weights_.size()}, scratch.data(), run)
        .denoise(tile.inner, room_for(result_, count), room_for(noise_, count));
  }
  denoiser::restore_lost_light(shape, film, room_for(result_, count), scratch.data(), run);
  if (!alpha.empty()) noise_.download(alpha, *stream_, doing);
  check(cudaMemcpyAsync(pixels.data(), result_.data(), count * sizeof(Rgb), cudaMemcpyDefault, stream_->get()), doing);
  wait_for(*stream_, doing);
}

std::vector<float> FilmResolver::noise(kernel::FilmView film) {
  constexpr std::string_view doing = "measuring the noise";
  const uint32_t pixels = film.counts.size();
  launch(find_noise, {pixels}, stream_->get(), doing, film, room_for(noise_, pixels));
  std::vector<float> noise(pixels);
  noise_.download(noise, *stream_, doing);
  wait_for(*stream_, doing);
  return noise;
}

}  // namespace twinray::cuda
