// The first bounce in one kernel. Around a lone model most camera rays hit nothing, and those never enter the queues.
// A warp's rays start close together and visit the same nodes, so each thread simply traverses for its own.

#define TWINRAY_STANDARD_KERNELS

#include "cuda/wavefront/catcher_kernel.cuh"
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

template <bool has_instances, typename HitFilter, KernelFeatures features>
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
    append_with_hit(batch, path, hit, features);
  } else {
    const kernel::SampleLayers layers = batch.layers.at(slot, scene.film.layers);
    const kernel::ShadeResult shaded = kernel::Bounce<features>(scene, sample, path, layers).shade({.t = ray.limit});
    result = {result.radiance + shaded.emitted, shaded.is_background ? 1U : 0U};
  }
  batch.results[slot] = result;
}

template <typename HitFilter>
Launch launch_with(const Batch& batch) {
  constexpr KernelFeatures usual = KernelFeatures::all_surfaces;
  if (!has(usual, batch.features))
    return {trace_camera_rays<true, HitFilter, KernelFeatures::product_shots>, {batch.new_slots}};
  return {batch.scene.instances.empty() ? trace_camera_rays<false, HitFilter, usual>
                                        : trace_camera_rays<true, HitFilter, usual>,
          {batch.new_slots}};
}

}  // namespace

Launch camera_launch(const Batch& batch) {
  if (batch.scene.is_reference_pass) return {start_at_catchers, {batch.new_slots}};
  return batch.scene.camera_ray_filter == kernel::HitFilterKind::accept_all
             ? launch_with<kernel::AcceptAll<KernelFeatures::basic>>(batch)
             : launch_with<kernel::AlphaTest<InView>>(batch);
}

}  // namespace twinray::cuda
