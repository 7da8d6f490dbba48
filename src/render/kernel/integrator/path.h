#pragma once

#include "render/kernel/film/film_view.h"
#include "render/kernel/integrator/bounce.h"

// The path tracer, as stages that know nothing of threads or queues, and that cast no rays:
//
//   start_path           makes the camera ray
//   NearPlaneStage, MediumStage   follow a ray through media, if the scene has any
//   SubsurfaceStage      takes their place while a path is under a surface
//   Bounce               adds emission, and returns a shadow ray and the path's next ray
//   TransmittanceStage   follows a shadow ray through null surfaces and glass, if the scene has any
//
// A schedule traces the rays between them: finish_path() in schedule.h for one path at a time, and cuda/wavefront and
// render/cpu/wavefront for many. A path's radiance is summed in bounce order, with what a bounce emits before what its
// shadow ray brings. Any schedule that keeps this order gives the same bits.

namespace twinray::kernel {

/// A path that leaves the camera along a ray.
TWINRAY_HD Path path_along(const SceneView& scene, const Ray& ray) {
  Path path;
  path.origin = ray.origin;
  path.direction = ray.direction;
  path.medium_stack = scene.camera_media;
  return path;
}

/// A sample's ray through the centre of the lens.
TWINRAY_HD Ray pinhole_ray(const Camera& camera, uint32_t pixel, const Sampler& sampler) {
  return pinhole_ray(camera, pixel, sample_filter(camera.filter, sampler.draw(dimension::filter).point));
}

TWINRAY_HD Ray camera_ray(const Camera& camera, uint32_t pixel, const Sampler& sampler) {
  Ray ray = pinhole_ray(camera, pixel, sampler);
  if (camera.has_lens()) ray = defocused(camera, ray, sample_disk(sampler.draw(dimension::lens).point));
  return clipped(camera, ray);
}

/// The scene must have no stack of views.
template <typename TimePolicy>
TWINRAY_HD Ray camera_ray(const SceneView& scene, SampleId sample) {
  const Sampler sampler = scene.sampler_of(sample);
  return camera_ray(camera_at(scene, TimePolicy::of(sampler)), sample.pixel, sampler);
}

/// Whether a sample lies where the lens does not cover the image. Its path is traced like any other, so that no
/// schedule needs to know, and is then discarded.
TWINRAY_HD_SHARED bool is_blind(const SceneView& scene, SampleId sample) {
  const Sampler sampler = scene.sampler_of(sample);
  const Camera camera =
      scene.views.empty() ? camera_at(scene, MotionTime::of(sampler)) : scene.views[sample.view].camera;
  return pinhole_ray(camera, sample.pixel, sampler).limit == 0;
}

template <typename TimePolicy>
TWINRAY_HD Path start_path(const SceneView& scene, SampleId sample) {
  return path_along(scene, camera_ray<TimePolicy>(scene, sample));
}

/// The path with which the reference pass starts. Its first hit is the state's, and is not traced.
TWINRAY_HD Path path_to_catcher(const SceneView& scene, const SampleState& state) {
  return path_along(scene, {state.origin, state.direction});
}

}  // namespace twinray::kernel
