#pragma once

#include <cuda_runtime_api.h>

#include <optional>

#include "cuda/runtime/threads.h"
#include "cuda/wavefront/batch.h"

// The kernels of the wavefront, as the host sees them. All of a batch's launches go on one stream, in order.
//
//   generate    fills `paths` from the camera, and clears `results`
//   intersect   fills `hits` for `paths`
//   media       follows each ray through media and null surfaces, and updates `paths` and `hits`; only with media
//   sort        fills `order` for `hits`
//   shade       adds what the hits emit, and fills `next_paths` and `shadows`, counting both in `counters`
//   shadow      adds the radiance of the shadow rays that nothing blocks, or what is left of it beyond null surfaces
//   finish      follows each of `paths` to its end in one thread, and counts its rays in `tally`; not for motion
//   inspect     fills `results` with a debug view, in place of all of the above
//   retouch     clamps `results`, or turns them into the debug view of NaNs
//   accumulate  adds `results` to `film`

namespace twinray::cuda {

struct Launch {
  void (*kernel)(Batch);
  Threads threads;
};

/// One compilation of the kernels.
struct Kernels {
  Launch (*choose)(Stage stage, const Batch& batch, uint32_t multiprocessors);

  /// They check every index. They are compiled for KernelFeatures::all alone.
  bool are_checked = false;
};

extern const Kernels fast_kernels;
extern const Kernels checked_kernels;

// The parts of `fast_kernels` that are compiled apart. The driver loads each only for a scene that needs it.

/// Stage::intersect and Stage::shadow, for a scene without motion blur.
Launch static_trace_launch(Stage stage, const Batch& batch, uint32_t multiprocessors);

/// The stages that depend on the features, for the compiled sets that have media but no motion blur. Nothing for any
/// other stage.
std::optional<Launch> media_launch(Stage stage, const Batch& batch);

/// The same for the sets that have motion blur.
std::optional<Launch> motion_launch(Stage stage, const Batch& batch, uint32_t multiprocessors);

/// Loads one kernel, which fails if this build has no code that the current device can run. It is of the largest
/// module, which is thus loaded at start-up, alongside the scene.
cudaError_t probe_kernels(cudaFuncAttributes& attributes);

}  // namespace twinray::cuda
