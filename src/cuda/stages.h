#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "cuda/queues.h"
#include "render/kernel/film_view.h"
#include "render/pass.h"

// The kernels of the wavefront, as the host launches them. All of a batch's launches go on one stream, in order.

namespace twinray::cuda {

enum class Stage : uint32_t { generate, intersect, shade, shadow, finish, accumulate };

/// Completes "the GPU failed while".
constexpr std::string_view describe(Stage stage) {
  switch (stage) {
    case Stage::generate: return "generating camera rays";
    case Stage::intersect: return "finding closest hits";
    case Stage::shade: return "shading";
    case Stage::shadow: return "testing shadow rays";
    case Stage::finish: return "finishing the last paths";
    case Stage::accumulate: break;
  }
  return "adding samples to the film";
}

/// A pass that is small enough for all of its paths to be in flight at once, at one of its bounces.
struct Batch {
  kernel::SceneView scene;
  Pass pass;
  uint32_t bounce;
  uint32_t path_count;

  PathQueue paths;
  PathQueue next_paths;
  Span<kernel::Hit> hits;
  ShadowQueue shadows;
  Span<kernel::SampleResult> results;  ///< By slot.
  Counters* counters;
  kernel::Tally* tally;
  Stage* running;  ///< In host memory, where it can still be read after a fault has ended the context.

  /// A pixel's samples have neighbouring slots, so that the rays of a warp start close together.
  TWINRAY_HD kernel::SampleId sample_of(uint32_t slot) const {
    return {pass.first_pixel + slot / pass.sample_count, pass.first_sample + slot % pass.sample_count};
  }

#ifdef __CUDACC__
  /// Only the one thread that holds a slot's path or shadow ray may add to it.
  __device__ void add_radiance(uint32_t slot, Rgb more) const {
    const kernel::SampleResult before = results[slot];
    results[slot] = {before.radiance + more, before.is_background};
  }

  /// A fault is reported by a later call than the launch that caused it, so each kernel says when it starts.
  __device__ void announce(Stage stage) const {
    if (blockIdx.x == 0 && threadIdx.x == 0) *static_cast<volatile Stage*>(running) = stage;
  }
#endif
};

/// Fills `paths` from the camera, and clears `results`.
void launch_generate(const Batch& batch, cudaStream_t stream);

/// Fills `hits` for `paths`.
void launch_intersect(const Batch& batch, uint32_t multiprocessors, cudaStream_t stream);

/// Adds what the hits emit, and fills `next_paths` and `shadows`, counting both in `counters`.
void launch_shade(const Batch& batch, cudaStream_t stream);

/// Adds the radiance of the shadow rays that nothing blocks.
void launch_shadow(const Batch& batch, uint32_t multiprocessors, cudaStream_t stream);

/// Follows each of `paths` to its end in one thread, and counts its rays in `tally`.
void launch_finish(const Batch& batch, cudaStream_t stream);

/// Adds `results` to the film.
void launch_accumulate(const Batch& batch, kernel::FilmView film, cudaStream_t stream);

/// Loads one kernel, which fails if this build has no code that the current device can run. It is of the largest
/// module, which is thus loaded at start-up, alongside the scene.
cudaError_t probe_kernels();

}  // namespace twinray::cuda
