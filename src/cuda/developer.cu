#include "cuda/developer.h"
#include "cuda/launch.cuh"
#include "render/kernel/sight.h"

namespace twinray::cuda {
namespace {

__global__ void __launch_bounds__(block_size)
    look_at_pixels(const __grid_constant__ kernel::SceneView scene, uint32_t samples, Span<kernel::PixelFacts> facts) {
  if (thread_index() < facts.size()) facts[thread_index()] = kernel::look_at_pixel(scene, thread_index(), samples);
}

__global__ void add_statistics(kernel::FilmView film, Span<kernel::PixelFacts> facts) {
  if (thread_index() < facts.size()) film.add_statistics(thread_index(), facts[thread_index()]);
}

__global__ void copy_fact(kernel::FilmView film, Span<kernel::PixelFacts> facts, kernel::FactSlice slice,
                          bool is_transparent, Span<uint32_t> pass) {
  if (thread_index() < facts.size()) film.copy_fact(thread_index(), facts[thread_index()], slice, is_transparent, pass);
}

__global__ void find_noise(kernel::FilmView film, Span<float> noise) {
  if (thread_index() < noise.size()) noise[thread_index()] = film.noise(thread_index());
}

__global__ void denoise_step(const __grid_constant__ kernel::Denoiser step, uint32_t pixels) {
  if (thread_index() < pixels) step(thread_index());
}

}  // namespace

uint64_t Developer::bytes_for(uint32_t pixels) {
  return pixels * (sizeof(kernel::PixelFacts) + 2 * sizeof(kernel::Denoiser::Light) + sizeof(Rgb) + sizeof(float));
}

template <typename T>
Span<T> Developer::room_for(DeviceBuffer<T>& buffer, uint32_t size) {
  if (buffer.size() < size) {
    buffer = {};
    buffer = {*memory_, size};
  }
  return {buffer.data(), size};
}

void Developer::look(const kernel::SceneView& scene, uint32_t samples) {
  constexpr std::string_view doing = "finding the passes";
  const uint32_t pixels = scene.film.pixels();
  launch(look_at_pixels, {pixels}, stream_->get(), doing, scene, samples, room_for(facts_, pixels));
  wait_for(*stream_, doing);
}

std::vector<kernel::PixelFacts> Developer::facts(kernel::FilmView film) {
  constexpr std::string_view doing = "downloading the passes";
  const uint32_t pixels = film.counts.size();
  launch(add_statistics, {pixels}, stream_->get(), doing, film, room_for(facts_, pixels));
  std::vector<kernel::PixelFacts> facts(pixels);
  facts_.download(facts, *stream_, doing);
  wait_for(*stream_, doing);
  return facts;
}

void Developer::copy_fact_to(kernel::FilmView film, kernel::FactSlice slice, bool is_transparent,
                             std::span<uint32_t> pass) {
  constexpr std::string_view doing = "copying a pass";
  const uint32_t pixels = film.counts.size();
  launch(copy_fact, {pixels}, stream_->get(), doing, film, room_for(facts_, pixels), slice, is_transparent,
         Span<uint32_t>(pass.data(), pixels * slice.channels));
  wait_for(*stream_, doing);
}

void Developer::denoise(const kernel::FilmShape& shape, kernel::FilmView film, std::span<Rgb> pixels) {
  constexpr std::string_view doing = "denoising";
  const uint32_t count = shape.pixels();
  kernel::Denoiser::Light* const lights = room_for(lights_, 2 * count).data();
  kernel::Denoiser(shape, film,
                   {{facts_.data(), count}, {lights, count}, {lights + count, count}, room_for(result_, count)})
      .run_steps(
          [&](const kernel::Denoiser& step) { launch(denoise_step, {count}, stream_->get(), doing, step, count); });
  check(cudaMemcpyAsync(pixels.data(), result_.data(), count * sizeof(Rgb), cudaMemcpyDefault, stream_->get()), doing);
  wait_for(*stream_, doing);
}

std::vector<float> Developer::noise(kernel::FilmView film) {
  constexpr std::string_view doing = "measuring the noise";
  const uint32_t pixels = film.counts.size();
  launch(find_noise, {pixels}, stream_->get(), doing, film, room_for(noise_, pixels));
  std::vector<float> noise(pixels);
  noise_.download(noise, *stream_, doing);
  wait_for(*stream_, doing);
  return noise;
}

}  // namespace twinray::cuda
