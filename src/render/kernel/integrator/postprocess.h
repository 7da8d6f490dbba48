#pragma once
// The last stage of a sample, between the end of its path and the film.

#include "render/kernel/integrator/debug_views.h"
#include "render/kernel/integrator/first_visible_hit.h"

namespace twinray::kernel {

/// One sample of ambient occlusion: 0 if a cosine-weighted ray from the first hit meets anything nearby, and otherwise
/// 1. The scene must have no stack of views.
TWINRAY_HD_SHARED float sample_occlusion(const SceneView& scene, SampleId sample) {
  const Ray ray = camera_ray<MotionTime>(scene, sample);
  const AlphaTest<MotionTime> filter = alpha_test_for<MotionTime>(scene, sample, 0, false);
  const Hit hit = first_visible_hit<KernelFeatures::all>(scene, ray, filter);
  if (!hit) return 1;
  const Object object = object_at(scene, scene.object_of(hit), filter.time);
  const Surface surface = surface_at(scene, ray, hit, object);
  const float side = dot(ray.direction, surface.normal) < 0 ? 1 : -1;
  const Vec2 random = BounceDraws(scene.sampler_of(sample), 0)[Purpose::occlusion].point;
  Vec3 direction = Frame(surface.shading_normal * side).to_world(sample_cosine_hemisphere(random));

  // A smooth normal must not make a facet occlude itself.
  if (const float height = dot(direction, surface.normal); height * side < 0)
    direction = multiply_add(surface.normal, -2 * height, direction);
  const Ray probe{spawn_origin(scene, surface, surface.normal * side, direction), direction, scene.occlusion_distance};
  return first_visible_hit<KernelFeatures::all>(scene, probe, alpha_test_for<MotionTime>(scene, sample, 0, true)) ? 0
                                                                                                                  : 1;
}

/// Scales some layers so that they add up to the total, which a clamp has changed.
TWINRAY_HD void scale_to_total(Span<Rgb> values, uint32_t first, uint32_t end, Rgb total) {
  Rgb before(0);
  for (uint32_t index = first; index < end; ++index) before += values[index];
  for (uint32_t index = first; index < end; ++index) values[index] *= total / max(before, Rgb(0x1p-100f));
}

/// Makes a sample's layers ready for the film. `total` is what the foreground has come to.
TWINRAY_HD void complete_layers(const SceneView& scene, Span<Rgb> values, Rgb total) {
  const FilmLayers& layers = scene.film.layers;
  if (scene.firefly_clamp < infinity || scene.sample_clamp < infinity || has_nan(total)) {
    scale_to_total(values, layers.first_component(), layers.first_group(), total);
    scale_to_total(values, layers.first_group(), layers.occlusion(), total);
  }
  if (layers.has_catcher) {
    Rgb& light = values[layers.catcher_light()];
    Rgb& reference = values[layers.reference_light()];
    light = SampleResult{light}.clamped_to(scene.sample_clamp).radiance;
    reference = SampleResult{reference * values[layers.caught()]}.clamped_to(scene.sample_clamp).radiance;
    values[layers.squared_difference()] = (light - reference) * (light - reference);
  }
  for (uint32_t index = 0; index < values.size(); ++index) {
    const Rgb value = values[index];
    if (!(max_component(abs(value)) <= FixedSum::largest_term) || has_nan(value))
      values[index] = has_nan(value) ? Rgb(0) : max(min(value, Rgb(FixedSum::largest_term)), Rgb(0));
  }
}

/// Prepares a finished sample for the film, by applying the sample clamp or the NaN view, or by discarding it if it is
/// blind. Its layers, if it has any, are completed in place, except for the ambient occlusion.
TWINRAY_HD SampleResult postprocessed(const SceneView& scene, SampleId sample, SampleResult result,
                                      SampleLayers layers) {
  if (scene.has_blind_pixels && is_blind(scene, sample)) {
    for (uint32_t index = 0; index < layers.values.size(); ++index) layers.values[index] = Rgb(0);
    if (scene.film.layers.has_background() && scene.has_transparent_background)
      layers.values[FilmLayers::reached] = Rgb(1);
    return {.is_background = scene.has_transparent_background ? 1U : 0U};
  }
  if (layers) {
    layers.take_direct_light(scene.film.layers, result);
    result = layers.state->foreground;
  }
  result = scene.debug_view == DebugView::nans ? with_nans_marked(result) : result.clamped_to(scene.sample_clamp);
  if (layers) complete_layers(scene, layers.values, result.radiance);
  return result;
}

}  // namespace twinray::kernel
