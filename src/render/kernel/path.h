#pragma once

#include "render/kernel/bounce.h"
#include "render/kernel/film_view.h"

// The path tracer, as stages that know nothing of threads or queues: start_path, cast, shade. A path's radiance is
// summed in bounce order, with what a bounce emits before what its shadow ray brings. Any schedule that keeps this
// order gives the same bits.

namespace twinray::kernel {

TWINRAY_HD Path start_path(const SceneView& scene, SampleId sample) {
  const Camera& camera = scene.camera;
  const Sampler sampler(scene.seed, sample.pixel, sample.index);
  Ray ray = camera.ray_through(sample.pixel, sample_filter(camera.filter, sampler.draw(dimension::filter).point));
  if (camera.has_lens()) ray = camera.defocused(ray, sample_disk(sampler.draw(dimension::lens).point));
  return {.ray = camera.clipped(ray), .interior = scene.around_camera};
}

/// Takes in what the path's ray met. If the result `continues`, the path holds its next ray.
template <Detail detail>
TWINRAY_HD Shading shade(const SceneView& scene, SampleId sample, const Hit& hit, Path& path) {
  return Bounce<detail>(scene, sample, path).shade(hit);
}

/// The simplest schedule: follows one path to its end, adds to its `result`, and returns how many rays that took.
template <Detail detail>
TWINRAY_HD uint32_t finish_path(const SceneView& scene, SampleId sample, Path path, SampleResult& result) {
  constexpr bool rich = detail >= Detail::rich;
  for (uint32_t rays = 1;; ++rays) {
    const uint32_t bounce = path.bounce;
    const Hit hit = cast_keyed<Query::closest_hit, rich>(scene, path.ray, key_of_ray(scene, sample, bounce, false));
    const Shading shading = shade<detail>(scene, sample, hit, path);
    rays += shading.casts;
    result.radiance += shading.emitted;
    if (shading.is_background) result.is_background = 1;
    if (shading.has_shadow_ray()) {
      ++rays;
      const uint32_t key = key_of_ray(scene, sample, bounce, true);
      if (!cast_keyed<Query::any_hit, rich>(scene, shading.shadow_ray, key)) result.radiance += shading.direct;
    }
    if (!shading.continues) return rays;
  }
}

}  // namespace twinray::kernel
