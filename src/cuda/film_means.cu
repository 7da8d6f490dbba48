#include "cuda/device_film.h"
#include "cuda/runtime/launch.cuh"

namespace twinray::cuda {
namespace {

__global__ void find_means(kernel::FilmView film, uint32_t first_pixel, Span<Rgb> means) {
  if (thread_index() < means.size()) means[thread_index()] = film.mean(first_pixel + thread_index());
}

}  // namespace

void launch_means(kernel::FilmView film, uint32_t first_pixel, Span<Rgb> means, cudaStream_t stream) {
  launch(find_means, {means.size()}, stream, "averaging the film", film, first_pixel, means);
}

}  // namespace twinray::cuda
