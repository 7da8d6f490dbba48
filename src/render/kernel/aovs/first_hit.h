#pragma once
// The AOVs of the camera's first hit, such as albedo, normal, depth and IDs. They depend on the scene alone, so they
// are computed once and are not accumulated in the film.

#include "render/kernel/aovs/denoising_guides.h"
#include "render/kernel/aovs/label_aovs.h"
#include "render/kernel/aovs/mattes.h"
#include "render/kernel/data/probe_hit.h"
#include "render/kernel/film/aov_pixel.h"
#include "render/kernel/integrator/first_visible_hit.h"
#include "render/kernel/integrator/path.h"

namespace twinray::kernel {

/// Calls use(surface, resolved, is_in_front) for a hit.
template <KernelFeatures features, typename Use>
TWINRAY_HD void with_surface(const SceneView& scene, const Ray& ray, const Hit& hit, TimePolicyFor<features> time,
                             float mix_random, Use use) {
  const Object& object = object_at(scene, scene.object_of(hit), time);
  const Surface surface = surface_at<features>(scene, ray, hit, object);
  const bool is_in_front = dot(ray.direction, surface.normal) < 0;
  use(surface, ResolvedMaterial::of(scene, scene.materials[object.material], surface.point, is_in_front, mix_random),
      is_in_front);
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
  return guides.is_blended ? first_visible_hit<KernelFeatures::all>(scene, ray, filter) : first;
}

/// Computes the AOVs that are means over a pixel's first samples. The guides need KernelFeatures::motion.
template <KernelFeatures features>
TWINRAY_HD void add_means(const SceneView& scene, uint32_t pixel, uint32_t samples, bool with_guides, AovPixel& aovs) {
  using TimePolicy = TimePolicyFor<features>;
  float coverage = 0;
  for (uint32_t index = 0; index < samples; ++index) {
    const SampleId sample{pixel, index};
    if (scene.has_blind_pixels && is_blind(scene, sample)) continue;
    const Ray ray = camera_ray<TimePolicy>(scene, sample);
    const AlphaTest<TimePolicy> filter = alpha_test_for<TimePolicy>(scene, sample, 0, false);
    const auto mix_random = [&] { return BounceDraws(scene.sampler_of(sample), 0)[Purpose::mix].point.x; };
    const Hit hit = [&] {
      if constexpr (TimePolicy::moves) {
        if (with_guides) return add_guides(scene, ray, filter, mix_random(), aovs, coverage);
      }
      return first_visible_hit<features>(scene, ray, filter);
    }();
    if (!hit || scene.objects[scene.object_of(hit)].shows_background()) continue;
    with_surface<features>(scene, ray, hit, filter.time, mix_random(),
                           [&](const Surface& surface, const ResolvedMaterial& resolved, bool /*is_in_front*/) {
                             aovs.albedo += albedo_at(scene, *resolved.material, surface.point);
                           });
    aovs.alpha += 1;
  }

  const auto count = static_cast<float>(samples);
  aovs.albedo /= count;
  aovs.denoising_albedo = coverage > 0 ? min(aovs.denoising_albedo / coverage, Rgb(1)) : Rgb(0);
  aovs.denoising_normal /= count;
  aovs.blending /= count;
  aovs.seen_emission /= count;
  aovs.first_alpha = aovs.alpha /= count;

  // A lens or motion makes outlines wide and noisy. A moving object leaves the background as it is.
  const bool blurs_all = scene.camera.has_lens() || !scene.cameras.empty();
  if (blurs_all || (has(scene.features, KernelFeatures::motion) && aovs.alpha > 0)) {
    aovs.seen_emission = 0;
    if (aovs.alpha > 0 && aovs.alpha < 1) aovs.blending = 1;
  }
}

/// A material's values in the roughness and the metallic AOV. The material must not be a Mix.
TWINRAY_HD Vec2 finish_at(const SceneView& scene, const Material& material, const SurfacePoint& point) {
  if (material.holds<Diffuse>()) return {1, 0};
  float metallic = 0;
  if (material.holds<Principled>()) {
    metallic = value_at(scene, material.get<Principled>().metallic, point);
  } else if (is_compiled(Disney::features) && material.holds<Disney>()) {
    metallic = value_at(scene, material.get<Disney>().metallic, point);
  } else if (material.holds<Conductor>() || (material.holds<Layered>() && material.get<Layered>().is_metal())) {
    metallic = 1;
  }
  return {min(value_at(scene, material.microfacet.roughness, point), 1.0f), min(metallic, 1.0f)};
}

/// Computes the AOVs of the ray through a pixel's centre, in the middle of the exposure. `labels` may be empty.
template <KernelFeatures features>
TWINRAY_HD void add_center(const SceneView& scene, const LabelView& labels, SampleId center, AovPixel& aovs) {
  const Camera& camera = scene.camera;
  const Ray pinhole = pinhole_ray(camera, center.pixel, Vec2(0));
  if (pinhole.limit == 0) return;
  const Ray ray = clipped(camera, pinhole);
  const Hit hit = first_visible_hit<features>(scene, ray, {deterministic_key, {}});
  if (!hit || scene.objects[scene.object_of(hit)].shows_background()) return;

  const auto describe = [&](const Surface& surface, const ResolvedMaterial& resolved, bool is_in_front) {
    aovs.normal = resolved.shading_normal(scene, surface) * (is_in_front ? 1.0f : -1.0f);
    aovs.camera_normal = camera.to_local(aovs.normal);
    aovs.depth = depth_of(camera, surface.position - camera.position);
    aovs.position = surface.position;
    aovs.uv = uv_at(scene, surface.point, false);
    aovs.object = surface.object->id + 1;
    aovs.material = surface.object->material + 1;
    const Vec2 finish = finish_at(scene, *resolved.material, surface.point);
    aovs.roughness = finish.x;
    aovs.metallic = finish.y;
    if (!labels.shapes.empty()) add_labels(labels, center.view, camera, surface, aovs);
  };
  with_surface<features>(scene, ray, hit, {}, 0.5f, describe);
}

/// The AOVs to compute, and what that takes besides the scene.
struct AovTask {
  AovPlanes planes;
  LabelView labels;
  uint32_t samples;  ///< How many of a pixel's first samples go into the mattes. The means take 32 at most.

  /// Whether it needs KernelFeatures::all. Otherwise KernelFeatures::surfaces_and_media gives the same bits sooner.
  bool needs_all_features(const SceneView& scene) const {
    return has(scene.features, KernelFeatures::motion) || !has(KernelFeatures::standard, scene.features) ||
           planes.need(AovSource::guide_rays) || planes.need(AovSource::mattes);
  }

  /// Computes and stores the AOVs of one pixel of a view. `scene` must have chosen that view.
  template <KernelFeatures features>
  TWINRAY_HD void run(const SceneView& scene, uint32_t view, uint32_t pixel_in_view) const {
    const uint32_t pixel = scene.sample_at(pixel_in_view, 0).pixel;
    const bool with_guides = planes.need(AovSource::guide_rays);
    AovPixel aovs;
    if (with_guides || planes.need(AovSource::first_samples))
      add_means<features>(scene, pixel, min(samples, 32U), with_guides, aovs);
    if (planes.need(AovSource::center_ray) || planes.need(AovSource::labels))
      add_center<features>(scene, labels, {pixel, 0, view}, aovs);
    const uint32_t film_pixel = view * scene.film.view_pixels() + pixel_in_view;
    planes.store(film_pixel, aovs);
    if constexpr (features == KernelFeatures::all) {
      if (planes.need(AovSource::mattes)) store_mattes(scene, labels, planes, {pixel, samples}, film_pixel);
    }
  }
};

/// Casts a ray with a unit direction, in the middle of the exposure.
TWINRAY_HD ProbeHit probe(const SceneView& scene, const Ray& ray) {
  constexpr KernelFeatures features = KernelFeatures::all_but_motion;
  ProbeHit found;
  if (const Hit hit = first_visible_hit<features>(scene, ray, {deterministic_probe_key, {}})) {
    with_surface<features>(scene, ray, hit, {}, 0.5f,
                           [&](const Surface& surface, const ResolvedMaterial& resolved, bool is_in_front) {
                             found = {hit.t, resolved.shading_normal(scene, surface) * (is_in_front ? 1.0f : -1.0f),
                                      surface.object->id + 1};
                           });
  }
  return found;
}

}  // namespace twinray::kernel
