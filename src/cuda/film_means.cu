#include "cuda/device_film.h"
#include "cuda/runtime/launch.cuh"

namespace twinray::cuda {
namespace {

__global__ void resolve(kernel::FilmView film, kernel::FilmValue value, uint32_t first_pixel, Span<uint32_t> words) {
  const uint32_t first_word = thread_index() * channels_in(value, film.layers);
  if (first_word < words.size()) film.resolve(value, first_pixel + thread_index(), words.from(first_word));
}

}  // namespace

void launch_resolve(kernel::FilmView film, kernel::FilmValue value, uint32_t first_pixel, Span<uint32_t> words,
                    cudaStream_t stream) {
  launch(resolve, {words.size() / channels_in(value, film.layers)}, stream, "averaging the film", film, value,
         first_pixel, words);
}

}  // namespace twinray::cuda
