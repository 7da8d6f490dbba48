#pragma once

#include "cuda/wavefront/fault_report.cuh"
#include "render/kernel/integrator/debug_views.h"

// The kernels that work on a batch's finished samples: debug views, post-processing, and accumulation into the film.

namespace twinray::cuda {
namespace {

__global__ void __launch_bounds__(block_size) debug_sample(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::debug_sample);
  const uint32_t slot = thread_index();
  note_slot([&] { return slot; });
  if (slot < batch.path_count) batch.results[slot] = kernel::debug_sample(batch.scene, batch.sample_of(slot));
}

__global__ void postprocess(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::postprocess);
  const uint32_t slot = thread_index();
  note_slot([&] { return slot; });
  if (slot < batch.path_count)
    batch.results[slot] = kernel::postprocessed(batch.scene, batch.sample_of(slot), batch.results[slot]);
}

/// A thread sums this many samples of a pixel before it touches the film.
constexpr uint32_t run_length = 16;

__global__ void accumulate(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::accumulate);
  const WorkTile& tile = batch.tile;
  const uint32_t runs_per_pixel = divide_rounding_up(tile.sample_count, run_length);
  const uint32_t pixel = thread_index() / runs_per_pixel;
  if (pixel >= tile.pixel_count) return;
  const uint32_t begin = thread_index() % runs_per_pixel * run_length;
  const uint32_t end = min(begin + run_length, tile.sample_count);
  note_slot([&] { return pixel * tile.sample_count + begin; });
  batch.film.add_samples(batch.film.active_pixel(tile.first_pixel + pixel), tile.first_sample + begin,
                         tile.first_sample + end, *batch.stats, [&](uint32_t sample) {
                           return batch.results[pixel * tile.sample_count + (sample - tile.first_sample)];
                         });
}

Launch film_launch(Stage stage, const Batch& batch) {
  if (stage != Stage::accumulate)
    return {stage == Stage::debug_sample ? debug_sample : postprocess, {batch.path_count}};
  return {accumulate, {batch.tile.pixel_count * divide_rounding_up(batch.tile.sample_count, run_length)}};
}

}  // namespace
}  // namespace twinray::cuda
