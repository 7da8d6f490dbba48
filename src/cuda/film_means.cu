#include "cuda/device_film.h"
#include "cuda/runtime/launch.cuh"

namespace twinray::cuda {
namespace {

__global__ void resolve(kernel::FilmView film, kernel::FilmValue value, uint32_t first_pixel, Span<uint32_t> words) {
  const uint32_t first_word = thread_index() * channels_in(value, film.layers);
  if (first_word < words.size()) film.resolve(value, first_pixel + thread_index(), words.from(first_word));
}

/// The usual case has a kernel of its own, which needs far fewer registers and is four times as fast.
__global__ void resolve_means(kernel::FilmView film, uint32_t first_pixel, Span<Rgb> pixels) {
  if (thread_index() < pixels.size()) pixels[thread_index()] = film.mean(first_pixel + thread_index());
}

}  // namespace

void launch_resolve(kernel::FilmView film, kernel::FilmValue value, uint32_t first_pixel, Span<uint32_t> words,
                    cudaStream_t stream) {
  if (value == kernel::FilmValue::foreground || (value == kernel::FilmValue::color && !film.layers.has_plate())) {
    const Span<Rgb> pixels(reinterpret_cast<Rgb*>(words.data()), words.size() / 3);
    return launch(resolve_means, {pixels.size()}, stream, "averaging the film", film, first_pixel, pixels);
  }
  launch(resolve, {words.size() / channels_in(value, film.layers)}, stream, "averaging the film", film, value,
         first_pixel, words);
}

}  // namespace twinray::cuda
