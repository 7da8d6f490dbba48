#pragma once

#include "render/kernel/integrator/path_state.h"
#include "render/kernel/lights/light_sampler.h"

// Functions that several of a path's stages share.

namespace twinray::kernel {

/// The alpha test for a path's ray, or for the shadow ray from that ray's end. It hashes the ray's identity, so every
/// device skips the same hits.
template <typename TimePolicy>
TWINRAY_HD AlphaTest<TimePolicy> alpha_test_for(const SceneView& scene, SampleId sample, uint32_t bounce,
                                                bool is_shadow_ray) {
  const uint32_t number = 2 * bounce + (is_shadow_ray ? 1 : 0);
  const uint32_t key = scene.sampler_of(sample).key(number) << 2 | (is_shadow_ray ? 2 : 0) | (number == 0 ? 1 : 0);
  return {key, time_of<TimePolicy>(scene, sample)};
}

/// What a surface's emission adds to a path whose ray hits it, with its MIS weight. `material` is the shape's own,
/// which may be a Mix.
template <KernelFeatures features>
TWINRAY_HD Rgb emission_along(const SceneView& scene, const Path& path, const Surface& surface,
                              const Material& material, float mix_random, TimePolicyFor<features> time) {
  constexpr bool is_general = has(features, KernelFeatures::general_materials);
  const float cosine = -dot(path.direction, surface.normal);
  if (!(cosine > 0 || (is_general && material.is(Material::emitting_both_sides)))) return Rgb(0);

  const Rgb emission = is_general ? emission_at(scene, surface.point, cosine, mix_random) : material.emission.value;
  if (has(features, KernelFeatures::path_history) && material.is(Material::unlit))
    return path.is_specular != 0 ? path.throughput * emission : Rgb(0);
  const float behind = has(features, KernelFeatures::clear_glass) ? path.glass.distance : 0;
  if (path.bsdf_pdf == infinity || behind == infinity) return path.throughput * emission;
  const Ray from_vertex{behind > 0 ? multiply_add(path.direction, -behind, path.origin) : path.origin, path.direction};
  const float light_pdf = pdf_of_emitter<features>(scene, from_vertex, path.light_hint, surface, time);
  return path.throughput * emission * bsdf_mis_weight<features>(scene, path.bsdf_pdf, light_pdf);
}

/// The firefly clamp, for light that has scattered this many times. It spares emitters that are seen, and direct light.
template <KernelFeatures features>
TWINRAY_HD Rgb clamp_fireflies(const SceneView& scene, Rgb radiance, uint32_t bounces) {
  if (!has(features, KernelFeatures::integrator_options) || bounces < 2) return radiance;
  const float largest = max_component(radiance);
  return largest > scene.firefly_clamp ? radiance * (scene.firefly_clamp / largest) : radiance;
}

}  // namespace twinray::kernel
