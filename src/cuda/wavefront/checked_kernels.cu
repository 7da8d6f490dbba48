#define TWINRAY_CHECKED

#include "cuda/wavefront/catcher_kernel.cuh"
#include "cuda/wavefront/film_kernels.cuh"
#include "cuda/wavefront/motion_kernels.cuh"
#include "cuda/wavefront/sort_kernel.cuh"

namespace twinray::cuda {
namespace {

Launch choose(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  if (const auto launch = launch_with_motion<KernelFeatures::all>(stage, batch, multiprocessors)) return *launch;
  if (stage == Stage::camera) return {start_at_catchers, {batch.new_slots}};
  return stage == Stage::sort ? sort_launch(batch) : film_launch(stage, batch);
}

}  // namespace

const Kernels checked_kernels{.choose = choose, .are_checked = true};

}  // namespace twinray::cuda
