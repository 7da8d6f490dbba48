// The first bounce in one kernel. Around a lone model most camera rays hit nothing, and those never enter the queues.
// A warp's rays start close together and visit the same nodes, so each thread simply traverses for its own.

#include <cooperative_groups.h>

#include "cuda/wavefront/fault_report.cuh"
#include "cuda/wavefront/kernels.h"
#include "render/kernel/integrator/path.h"

namespace twinray::cuda {
namespace {

/// The time policy of a camera ray in a still scene. It also carries the ray's camera, which in a stack of views is not
/// the scene's.
struct InView : kernel::StaticTime {
  const kernel::Camera* camera;
};

__device__ const kernel::Camera& camera_at(const kernel::SceneView& /*scene*/, InView view) { return *view.camera; }

__device__ const kernel::Object& object_at(const kernel::SceneView& scene, uint32_t index, InView /*view*/) {
  return scene.objects[index];
}

template <bool has_instances, typename HitFilter>
__global__ void __launch_bounds__(block_size, has_instances ? 6 : 8)
    trace_camera_rays(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::camera);
  if (thread_index() >= batch.new_slots) return;
  const kernel::SceneView& scene = batch.scene;
  const uint32_t slot = batch.first_new_slot + thread_index();
  const kernel::SampleId sample = batch.sample_of(slot);
  const auto ray_from = [&](const kernel::Camera& camera) {
    return camera_ray(camera, sample.pixel, scene.sampler_of(sample));
  };
  const kernel::Ray ray = scene.views.empty() ? ray_from(scene.camera) : ray_from(scene.views[sample.view].camera);

  HitFilter filter{};
  if constexpr (requires { filter.key; })
    filter.key = kernel::alpha_test_for<kernel::StaticTime>(scene, sample, 0, false).key;
  if constexpr (requires { filter.time.camera; })
    filter.time.camera = scene.views.empty() ? &scene.camera : &scene.views[sample.view].camera;
  const kernel::Hit hit = kernel::cast_in_steps<kernel::Query::closest_hit, has_instances>(scene, ray, filter);

  kernel::Path path;
  path.origin = ray.origin;
  path.direction = ray.direction;
  path.slot = slot;
  kernel::SampleResult result;
  if (hit) {
    const auto lanes = cooperative_groups::coalesced_threads();
    const uint32_t first = lanes.thread_rank() == 0 ? atomicAdd(&batch.counters->camera_hits, lanes.size()) : 0;
    const uint32_t index = batch.first_camera_path + lanes.shfl(first, 0) + lanes.thread_rank();
    batch.paths.store_camera_path(index, path, KernelFeatures::all_surfaces);
    batch.hits[index] = hit;
  } else {
    const kernel::ShadeResult shaded = kernel::Bounce<KernelFeatures::all_surfaces>(scene, sample, path).shade({});
    result = {result.radiance + shaded.emitted, shaded.is_background ? 1U : 0U};
  }
  batch.results[slot] = result;
}

template <typename HitFilter>
Launch launch_with(const Batch& batch) {
  return {batch.scene.instances.empty() ? trace_camera_rays<false, HitFilter> : trace_camera_rays<true, HitFilter>,
          {batch.new_slots}};
}

}  // namespace

Launch camera_launch(const Batch& batch) {
  return batch.scene.camera_ray_filter == kernel::HitFilterKind::accept_all
             ? launch_with<kernel::AcceptAll<KernelFeatures::basic>>(batch)
             : launch_with<kernel::AlphaTest<InView>>(batch);
}

}  // namespace twinray::cuda
