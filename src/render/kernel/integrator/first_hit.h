#pragma once

#include "render/kernel/film/aov_pixel.h"
#include "render/kernel/integrator/denoising_guides.h"
#include "render/kernel/integrator/path.h"

// The AOVs of the camera's first hit: albedo, alpha, normal, depth, position, UVs and IDs. They depend on the scene
// alone, so they are computed once and are not accumulated in the film.

namespace twinray::kernel {

/// Finds the first surface that a path would shade. It skips hits that fail the alpha test, and the invisible
/// boundaries of media.
TWINRAY_HD_SHARED Hit first_visible_hit(const SceneView& scene, Ray ray, AlphaTest<MotionTime> filter) {
  Hit hit = trace(scene, NextHitQuery<MotionTime>{ray, filter});
  while (hit && material_of(scene, hit).precedence == Precedence::null_surface)
    hit = trace(scene, NextHitQuery<MotionTime>{ray, filter, hit});
  return hit;
}

/// Adds a camera ray to the sums for the denoising guides, and returns the ray's first_visible_hit().
TWINRAY_HD Hit add_guides(const SceneView& scene, const Ray& ray, AlphaTest<MotionTime> filter, float mix_random,
                          AovPixel& sums, float& coverage) {
  GuideRay guides(scene, ray, filter, mix_random);
  Hit first;
  for (bool is_first = true; !guides.is_done(); is_first = false) {
    const Hit hit = trace_next_layer(scene, guides.query());
    if (is_first) first = hit;
    guides.take(hit);
  }
  sums.denoising_albedo += guides.albedo;
  sums.denoising_normal += guides.normal;
  sums.blending += guides.is_blended ? 1 : 0;
  sums.seen_emission += guides.seen_emission;
  coverage += guides.coverage;
  return guides.is_blended ? first_visible_hit(scene, ray, filter) : first;
}

/// Computes the first-hit AOVs of a film pixel, from the camera rays of its first `samples` samples and one central
/// ray.
TWINRAY_HD AovPixel trace_first_hits(const SceneView& scene, uint32_t film_pixel, uint32_t samples) {
  const Camera& camera = scene.camera;
  const uint32_t pixel = scene.pixel_in_image(film_pixel);
  AovPixel aovs;
  float coverage = 0;
  for (uint32_t index = 0; index <= samples; ++index) {
    const bool is_central = index == samples;
    const SampleId sample{pixel, is_central ? 0 : index};
    const Ray ray =
        is_central ? clipped(camera, pinhole_ray(camera, pixel, Vec2(0))) : camera_ray<MotionTime>(scene, sample);
    AlphaTest<MotionTime> filter = alpha_test_for<MotionTime>(scene, sample, 0, false);
    if (is_central) filter = {deterministic_key, {}};
    const float mix_random = is_central ? 0.5f : BounceDraws({scene.seed, pixel, index}, 0)[Purpose::mix].point.x;
    const Hit hit =
        is_central ? first_visible_hit(scene, ray, filter) : add_guides(scene, ray, filter, mix_random, aovs, coverage);
    if (!hit) continue;
    const Object object = object_at(scene, scene.object_of(hit), filter.time);
    const Surface surface = surface_at(scene, ray, hit, object);
    const bool is_in_front = dot(ray.direction, surface.normal) < 0;
    const ResolvedMaterial resolved =
        ResolvedMaterial::of(scene, scene.materials[object.material], surface.point, is_in_front, mix_random);
    if (is_central) {
      aovs.normal = resolved.shading_normal(scene, surface) * (is_in_front ? 1.0f : -1.0f);
      aovs.depth = depth_of(camera, surface.position - camera.position);
      aovs.position = surface.position;
      aovs.uv = uv_at(scene, surface.point, false);
      aovs.object = object.id + 1;
      aovs.material = object.material + 1;
    } else {
      aovs.albedo += albedo_at(scene, *resolved.material, surface.point);
      aovs.alpha += 1;
    }
  }
  const auto count = static_cast<float>(samples);
  aovs.albedo /= count;
  aovs.denoising_albedo = coverage > 0 ? min(aovs.denoising_albedo / coverage, Rgb(1)) : Rgb(0);
  aovs.denoising_normal /= count;
  aovs.blending /= count;
  aovs.seen_emission /= count;
  aovs.alpha /= count;

  // A lens or motion makes outlines wide and noisy. A moving object leaves the background as it is.
  const bool blurs_all = camera.has_lens() || !scene.cameras.empty();
  if (blurs_all || (has(scene.features, KernelFeatures::motion) && aovs.alpha > 0)) {
    aovs.seen_emission = 0;
    if (aovs.alpha > 0 && aovs.alpha < 1) aovs.blending = 1;
  }
  return aovs;
}

}  // namespace twinray::kernel
