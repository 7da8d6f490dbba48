#pragma once

#include <cooperative_groups.h>

#include "cuda/wavefront/fault_report.cuh"
#include "render/kernel/integrator/path.h"

namespace twinray::cuda {
namespace {

/// Appends a path that starts in this round to the queue, with its first hit.
__device__ void append_with_hit(const Batch& batch, const kernel::Path& path, const kernel::Hit& hit,
                                KernelFeatures features) {
  const auto lanes = cooperative_groups::coalesced_threads();
  const uint32_t first = lanes.thread_rank() == 0 ? atomicAdd(&batch.counters->camera_hits, lanes.size()) : 0;
  const uint32_t index = batch.first_camera_path + lanes.shfl(first, 0) + lanes.thread_rank();
  batch.paths.store_camera_path(index, path, features);
  batch.hits[index] = hit;
}

/// Stage::camera of the reference pass. It starts a path for each new slot whose sample has reached a shadow catcher.
__global__ void start_at_catchers(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::camera);
  if (thread_index() >= batch.new_slots) return;
  const uint32_t slot = batch.first_new_slot + thread_index();
  note_slot([&] { return slot; });
  const kernel::SampleState& state = batch.layers.states[slot];
  if (state.has_reached_catcher == 0) return;
  kernel::Path path = kernel::path_to_catcher(batch.scene, state);
  path.slot = slot;
  append_with_hit(batch, path, state.hit, batch.queued(batch.features));
}

}  // namespace
}  // namespace twinray::cuda
