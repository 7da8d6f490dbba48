#define TWINRAY_CHECKED

#include "cuda/kernels/film.cuh"
#include "cuda/kernels/shade.cuh"
#include "cuda/kernels/sort.cuh"
#include "cuda/kernels/trace.cuh"

namespace twinray::cuda {
namespace {

Launch choose(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  switch (stage) {
    case Stage::generate: return {generate, {batch.path_count}};
    case Stage::intersect: return trace_launch<PathRays, true, kernel::CutOuts>(batch, multiprocessors);
    case Stage::sort: return sort_launch(batch);
    case Stage::shade: return shade_launch<Detail::media>(batch);
    case Stage::shadow: return trace_launch<ShadowRays, true, kernel::CutOuts>(batch, multiprocessors);
    default: return film_launch(stage, batch);
  }
}

}  // namespace

const Kernels checked_kernels{.choose = choose, .are_checked = true};

}  // namespace twinray::cuda
