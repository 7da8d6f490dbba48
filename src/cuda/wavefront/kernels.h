#pragma once

#include <cuda_runtime_api.h>

#include <optional>

#include "cuda/runtime/threads.h"
#include "cuda/wavefront/batch.h"

// The kernels of the wavefront, as the host sees them. A batch's launches go on one stream, in order, except that
// `transmit` may run beside the next round's stages before `shade`.
//
//   generate      appends new paths from the camera to `paths`, and clears their `results`
//   camera        does that and `intersect` at once, but ends the paths that hit nothing, and appends only the others;
//                 in the reference pass it appends the paths that start on shadow catchers
//   intersect     fills `hits` for `paths`
//   media         follows each ray through media and null surfaces, if any, and updates `paths` and `hits`
//   sort          fills `order` with the paths sorted by the material of their `hits`
//   shade         adds what the hits emit, and fills `next_paths` and `shadows`, counting both in `counters`
//   shadow        adds the radiance of unblocked shadow rays, and lists in `deferred_shadows` those that meet glass
//   transmit      adds the radiance that shadow rays bring through glass and null surfaces, if the scene has any
//   finish        traces each of `paths` to its end in one thread, counting rays in `stats`; not with motion
//                 blur, compositing or lamps
//   debug_sample  fills `results` with a debug view, in place of all of the above
//   postprocess   clamps `results`, or turns them into the debug view of NaNs, and completes `layers`
//   occlusion     fills the layer of ambient occlusion
//   accumulate    adds `results` to `film`, as accumulate_layers adds `layers`

namespace twinray::cuda {

/// A kernel, and the threads to launch it with.
struct Launch {
  void (*kernel)(Batch);
  Threads threads;
};

/// One build of the kernels: the fast one, or the one that checks indices.
struct Kernels {
  /// Returns the launch that runs a stage for a batch.
  Launch (*choose)(Stage stage, const Batch& batch, uint32_t multiprocessors);

  /// Whether the kernels check every index. Such kernels are compiled only for KernelFeatures::all.
  bool are_checked = false;
};

extern const Kernels fast_kernels;
extern const Kernels checked_kernels;

// The following parts of `fast_kernels` are in translation units of their own. The driver loads each only for a scene
// that needs it.

/// Returns the launch of Stage::intersect or Stage::shadow for a scene without motion blur.
Launch static_trace_launch(Stage stage, const Batch& batch, uint32_t multiprocessors);

/// Returns the launch of Stage::camera, which outside the reference pass is for scenes with neither media nor motion
/// blur.
Launch camera_launch(const Batch& batch);

/// Returns the launch of a stage for the feature set that has media but no motion blur, or nothing if the stage has no
/// kernel specific to that set.
std::optional<Launch> media_launch(Stage stage, const Batch& batch);

/// Returns the launch of a stage for the feature sets that have motion blur, or nothing if the stage has no kernel
/// specific to those sets.
std::optional<Launch> motion_launch(Stage stage, const Batch& batch, uint32_t multiprocessors);

/// Returns the launch of Stage::shade for KernelFeatures::product_shots.
Launch product_shade_launch(const Batch& batch);

/// Returns the launch of a stage for KernelFeatures::all_but_motion, or nothing if the stage's usual kernel serves.
std::optional<Launch> extended_launch(Stage stage, const Batch& batch, uint32_t multiprocessors);

/// The same for KernelFeatures::all. For both sets, it also has the stages that cast rays beside the paths'.
std::optional<Launch> complete_launch(Stage stage, const Batch& batch, uint32_t multiprocessors);

/// The feature sets for which the path guide's training is compiled.
inline constexpr std::array training_feature_sets{KernelFeatures::guiding, KernelFeatures::common_interior,
                                                  KernelFeatures::standard, KernelFeatures::all};

/// Returns the launch of Stage::shade for a batch of training paths, in a standard scene.
Launch training_shade_launch(const Batch& batch);

/// Loads one kernel, which fails if this build has no code that the current device can run. The kernel belongs to the
/// largest CUDA module, which is thus loaded at start-up, while the scene loads.
cudaError_t probe_kernels(cudaFuncAttributes& attributes);

}  // namespace twinray::cuda
