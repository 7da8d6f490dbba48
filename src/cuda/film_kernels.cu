#include "cuda/device_film.h"
#include "cuda/launch.cuh"
#include "cuda/stages.h"

namespace twinray::cuda {
namespace {

/// A thread sums this many samples of a pixel before it touches the film.
constexpr uint32_t run_length = 16;

__global__ void accumulate(const __grid_constant__ Batch batch, kernel::FilmView film, uint32_t runs_per_pixel) {
  batch.announce(Stage::accumulate);
  const Pass& pass = batch.pass;
  const uint32_t pixel = thread_index() / runs_per_pixel;
  if (pixel >= pass.pixel_count) return;
  const uint32_t begin = thread_index() % runs_per_pixel * run_length;
  const uint32_t end = min(begin + run_length, pass.sample_count);
  film.add_samples(
      pass.first_pixel + pixel, pass.first_sample + begin, pass.first_sample + end, *batch.tally,
      [&](uint32_t sample) { return batch.results[pixel * pass.sample_count + (sample - pass.first_sample)]; });
}

__global__ void find_means(kernel::FilmView film, uint32_t first_pixel, Span<Rgb> means) {
  if (thread_index() < means.size()) means[thread_index()] = film.mean(first_pixel + thread_index());
}

}  // namespace

void launch_accumulate(const Batch& batch, kernel::FilmView film, cudaStream_t stream) {
  const uint32_t runs_per_pixel = divide_rounding_up(batch.pass.sample_count, run_length);
  launch(accumulate, {batch.pass.pixel_count * runs_per_pixel}, stream, describe(Stage::accumulate), batch, film,
         runs_per_pixel);
}

void launch_means(kernel::FilmView film, uint32_t first_pixel, Span<Rgb> means, cudaStream_t stream) {
  launch(find_means, {means.size()}, stream, "averaging the film", film, first_pixel, means);
}

}  // namespace twinray::cuda
