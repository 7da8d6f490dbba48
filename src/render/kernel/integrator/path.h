#pragma once

#include "render/kernel/film/film_view.h"
#include "render/kernel/integrator/bounce.h"

// The path tracer, as stages that know nothing of threads or queues: start_path, cast, shade. A path's radiance is
// summed in bounce order, with what a bounce emits before what its shadow ray brings. Any schedule that keeps this
// order gives the same bits.

namespace twinray::kernel {

/// The sieve for a path's ray, or for the shadow ray from that ray's end.
template <typename TimePolicy>
TWINRAY_HD AlphaTest<TimePolicy> alpha_test_for(const SceneView& scene, SampleId sample, uint32_t bounce,
                                                bool is_shadow_ray) {
  return {key_of_ray(scene, sample, bounce, is_shadow_ray), TimePolicy::of({scene.seed, sample.pixel, sample.index})};
}

template <typename TimePolicy>
TWINRAY_HD Path start_path(const SceneView& scene, SampleId sample) {
  const Sampler sampler(scene.seed, sample.pixel, sample.index);
  const Camera& camera = camera_at(scene, TimePolicy::of(sampler));
  Ray ray = camera.ray_through(sample.pixel, sample_filter(camera.filter, sampler.draw(dimension::filter).point));
  if (camera.has_lens()) ray = camera.defocused(ray, sample_disk(sampler.draw(dimension::lens).point));
  return {.ray = camera.clipped(ray), .medium_stack = scene.camera_media};
}

/// Takes in what the path's ray met. If the result `continues`, the path holds its next ray.
template <Detail detail>
TWINRAY_HD Shading shade(const SceneView& scene, SampleId sample, const Hit& hit, Path& path) {
  return Bounce<detail>(scene, sample, path).shade(hit);
}

/// The simplest schedule: follows one path to its end, adds to its `result`, and returns how many rays that took.
template <Detail detail>
TWINRAY_HD uint32_t finish_path(const SceneView& scene, SampleId sample, Path path, SampleResult& result) {
  using TimePolicy = TimePolicyFor<detail>;
  for (uint32_t rays = 1;; ++rays) {
    const uint32_t bounce = path.bounce;
    const Hit hit = cast_keyed<Query::closest_hit, detail>(scene, path.ray,
                                                           alpha_test_for<TimePolicy>(scene, sample, bounce, false));
    const Shading shading = shade<detail>(scene, sample, hit, path);
    rays += shading.casts;
    result.radiance += shading.emitted;
    if (shading.is_background) result.is_background = 1;
    if (shading.has_shadow_ray()) {
      ++rays;
      const AlphaTest<TimePolicy> filter = alpha_test_for<TimePolicy>(scene, sample, bounce, true);
      if (!cast_keyed<Query::any_hit, detail>(scene, shading.shadow_ray, filter)) result.radiance += shading.direct;
    }
    if (!shading.continues) return rays;
  }
}

}  // namespace twinray::kernel
