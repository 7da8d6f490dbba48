#pragma once

#include "cuda/wavefront/fault_report.cuh"
#include "render/kernel/integrator/postprocess.h"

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
    batch.results[slot] = kernel::postprocessed(batch.scene, batch.sample_of(slot), batch.results[slot],
                                                batch.layers.at(slot, batch.scene.film.layers));
}

__global__ void __launch_bounds__(block_size) find_occlusion(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::occlusion);
  const uint32_t slot = thread_index();
  note_slot([&] { return slot; });
  if (slot >= batch.path_count) return;
  const kernel::FilmLayers& layers = batch.scene.film.layers;
  batch.layers.at(slot, layers).values[layers.occlusion()] =
      Rgb(kernel::sample_occlusion(batch.scene, batch.sample_of(slot)));
}

/// A thread sums this many samples of a pixel before it touches the film.
constexpr uint32_t run_length = 16;

uint32_t count_runs(const WorkTile& tile) {
  return tile.pixel_count * divide_rounding_up(tile.sample_count, run_length);
}

/// Calls add(pixel, begin, end, slot_of) for one run of a pixel's samples, if the tile has a run of this number.
template <typename Add>
__device__ void with_run(const Batch& batch, uint32_t run, Add add) {
  const WorkTile& tile = batch.tile;
  const uint32_t runs_per_pixel = divide_rounding_up(tile.sample_count, run_length);
  const uint32_t pixel = run / runs_per_pixel;
  if (pixel >= tile.pixel_count) return;
  const uint32_t begin = run % runs_per_pixel * run_length;
  const uint32_t end = min(begin + run_length, tile.sample_count);
  note_slot([&] { return pixel * tile.sample_count + begin; });
  add(batch.film.active_pixel(tile.first_pixel + pixel), tile.first_sample + begin, tile.first_sample + end,
      [&](uint32_t sample) { return pixel * tile.sample_count + (sample - tile.first_sample); });
}

__global__ void accumulate(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::accumulate);
  with_run(batch, thread_index(), [&](uint32_t pixel, uint32_t begin, uint32_t end, auto slot_of) {
    batch.film.add_samples(pixel, begin, end, *batch.stats,
                           [&](uint32_t sample) { return batch.results[slot_of(sample)]; });
  });
}

/// Neighbouring threads take the layers of the same samples, which lie together.
__global__ void accumulate_layers(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::accumulate_layers);
  const uint32_t count = batch.film.layers.count();
  const uint32_t layer = thread_index() % count;
  with_run(batch, thread_index() / count, [&](uint32_t pixel, uint32_t begin, uint32_t end, auto slot_of) {
    batch.film.add_to_layer(layer, pixel, begin, end,
                            [&](uint32_t sample) { return batch.layers.values[slot_of(sample) * count + layer]; });
  });
}

Launch film_launch(Stage stage, const Batch& batch) {
  if (stage == Stage::accumulate) return {accumulate, {count_runs(batch.tile)}};
  if (stage == Stage::accumulate_layers)
    return {accumulate_layers, {count_runs(batch.tile) * batch.film.layers.count()}};
  if (stage == Stage::occlusion) return {find_occlusion, {batch.path_count}};
  return {stage == Stage::debug_sample ? debug_sample : postprocess, {batch.path_count}};
}

}  // namespace
}  // namespace twinray::cuda
