#pragma once

#include "render/kernel/integrator/path.h"
#include "render/kernel/integrator/subsurface_stage.h"

// The simplest schedule for the stages of path.h, which traces each ray as soon as a stage asks for it. The checked
// tracer runs on it, and both wavefronts use it for media, and the GPU's for its last few paths. Each function adds the
// rays that it traces to `rays`.

namespace twinray::kernel {

template <typename Stage>
TWINRAY_HD void run_to_end(const SceneView& scene, Stage& stage, uint32_t& rays) {
  for (; !stage.is_done(); ++rays) stage.take(trace(scene, stage.query()));
}

/// Runs the media stages, or the subsurface stage, for a path whose ray has this closest hit, and returns the hit to
/// shade.
template <KernelFeatures features>
TWINRAY_HD Hit follow_through_media(const SceneView& scene, SampleId sample, Path& path, const Hit& closest,
                                    uint32_t& rays, SampleLayers layers = {}) {
  using TimePolicy = TimePolicyFor<features>;
  if (has(features, KernelFeatures::compositing) && scene.is_reference_pass && path.bounce == 0) return closest;
  if constexpr (is_compiled(KernelFeatures::subsurface, features)) {
    if (path.subsurface_material != none) {
      SubsurfaceStage<TimePolicy> walk(scene, sample, path, closest);
      run_to_end(scene, walk, rays);
      return walk.hit();
    }
  }
  if (NearPlaneStage<TimePolicy>::is_needed(scene, path)) {
    NearPlaneStage<TimePolicy> near_plane(scene, path, time_of<TimePolicy>(scene, sample));
    run_to_end(scene, near_plane, rays);
  }
  MediumStage<features> media(scene, sample, path, closest, layers);
  run_to_end(scene, media, rays);
  return media.hit();
}

/// Runs the TransmittanceStage, and returns the light that arrives.
template <typename TimePolicy>
TWINRAY_HD_SHARED Rgb transmitted_light(const SceneView& scene, SampleId sample, uint32_t bounce, ShadowRay shadow) {
  TransmittanceStage<TimePolicy> transmittance(scene, sample, bounce, shadow);
  uint32_t uncounted = 0;  // A shadow ray counts as one ray, whatever it passes.
  run_to_end(scene, transmittance, uncounted);
  return transmittance.radiance();
}

/// Traces a path's ray to its closest hit.
template <KernelFeatures features>
TWINRAY_HD Hit trace_path_ray(const SceneView& scene, SampleId sample, const Path& path, uint32_t& rays) {
  ++rays;
  const auto alpha_test = alpha_test_for<TimePolicyFor<features>>(scene, sample, path.bounce, false);
  return cast_with<Query::closest_hit, features>(
      scene, ray_to_trace(scene, path.origin, path.direction, path.bounce, alpha_test.time), alpha_test);
}

/// Whether a shadow ray must be given its closest hit, since panes may bend it. Otherwise any hit will do.
template <KernelFeatures features>
TWINRAY_HD bool needs_closest_hit(const ShadowRay& shadow) {
  return has(features, KernelFeatures::clear_glass) && (shadow.flags & glass::panes) != 0;
}

/// Returns the light that arrives along a shadow ray that has been cast.
template <KernelFeatures features>
TWINRAY_HD Rgb light_arriving(const SceneView& scene, SampleId sample, uint32_t bounce, const ShadowRay& shadow,
                              const Hit& hit) {
  if constexpr (has(features, KernelFeatures::clear_glass)) {
    if (needs_transmittance_stage(scene, shadow.flags, hit))
      return transmitted_light<TimePolicyFor<features>>(scene, sample, bounce, shadow);
  }
  return hit ? Rgb(0) : shadow.radiance;
}

/// Traces the shadow ray from the end of a path's ray number `bounce`, and returns the light that arrives.
template <KernelFeatures features>
TWINRAY_HD Rgb trace_shadow_ray(const SceneView& scene, SampleId sample, uint32_t bounce, const ShadowRay& shadow,
                                uint32_t& rays) {
  using TimePolicy = TimePolicyFor<features>;
  ++rays;
  const auto alpha_test = alpha_test_for<TimePolicy>(scene, sample, bounce, true);
  Hit hit;
  if (needs_closest_hit<features>(shadow)) {
    hit = cast_with<Query::closest_hit, features>(scene, shadow.ray(), alpha_test);
  } else if ((shadow.flags & ShadowRay::needs_stage) == 0) {
    hit = cast_with<Query::any_hit, features>(scene, shadow.ray(), alpha_test);
  }
  return light_arriving<features>(scene, sample, bounce, shadow, hit);
}

/// Follows one path to its end, adds its radiance to `result`, and returns how many rays that took. A training path has
/// a `log`. The film must have no layers.
template <KernelFeatures features>
TWINRAY_HD uint32_t finish_path(const SceneView& scene, SampleId sample, Path path, SampleResult& result,
                                TrainingLog* log = nullptr) {
  const bool is_logged = has(features, KernelFeatures::guiding) && log != nullptr;
  for (uint32_t rays = 0;;) {
    const uint32_t bounce = path.bounce;
    Hit hit = trace_path_ray<features>(scene, sample, path, rays);
    if constexpr (has(features, KernelFeatures::media))
      hit = follow_through_media<features>(scene, sample, path, hit, rays);
    Bounce<features> vertex(scene, sample, path, {});
    const ShadeResult shaded = vertex.shade(hit);
    result.radiance += shaded.emitted;
    if (shaded.is_background) result.is_background = 1;
    if (is_logged) log->add(vertex.record().training, shaded.emitted);
    if (shaded.has_shadow_ray()) {
      const Rgb direct = trace_shadow_ray<features>(scene, sample, bounce, shaded.shadow, rays);
      result.radiance += direct;
      if (is_logged) log->add_direct(direct);
    }
    if (!shaded.continues) return rays;
  }
}

}  // namespace twinray::kernel
