#pragma once

#include "render/kernel/integrator/media_stages.h"

namespace twinray::kernel {

// The parts of next-event estimation that need none of a Bounce's state.

/// Tells the light sampler from which directions a surface takes light.
template <KernelFeatures features>
TWINRAY_HD LightSampleHint light_hint_of(const Material& material, const ShadingContext<features>& context) {
  if (material.is(Material::transmitting) || material.is(Material::coated)) return {};
  if (has(features, KernelFeatures::general_lights) && material.highlight_alpha > 0)
    return LightSampleHint::with_highlight(context.frame.z(), context.frame.to_world(reflect(context.to_viewer)),
                                           material.highlight_alpha);
  return LightSampleHint(context.frame.z());
}

TWINRAY_HD LightClass class_of(const SceneView& scene, const LightSample& light) {
  if (light.light >= scene.first_local_light) return LightClass::local;
  return light.light < scene.sun_count ? LightClass::suns : LightClass::environment;
}

/// The kinds of glass that a sample's shadow ray passes.
TWINRAY_HD uint32_t glass_passed_by(const SceneView& scene, const LightSample& light) {
  const uint32_t by_class =
      class_of(scene, light) == LightClass::local ? scene.glass_for_area_lights : scene.glass_for_infinite_lights;
  return light.pdf == infinity ? scene.glass_for_delta_lights : by_class;
}

/// The shadow ray from another origin to the same light.
TWINRAY_HD Ray moved_to(Vec3 origin, const Ray& ray) {
  return {origin, ray.limit < infinity ? ray.direction + (ray.origin - origin) : ray.direction, ray.limit};
}

/// Applies the transmittance and the firefly clamp to a shadow ray that lies in one medium, and so needs no hits for
/// that. If the ray may pass surfaces, both are left to the TransmittanceStage. Its light has scattered `bounces`
/// times.
template <KernelFeatures features>
TWINRAY_HD void finish_shadow_ray(const SceneView& scene, ShadowRay& shadow, uint32_t bounces) {
  constexpr bool has_media = has(features, KernelFeatures::media);
  Rgb unblocked = shadow.radiance;
  if constexpr (has_media) {
    if (is_zero(shadow.radiance)) return;
    if (is_compiled(KernelFeatures::detailed_media, features) && scene.has_null_surfaces) {
      shadow.flags |= ShadowRay::needs_stage;
      return;
    }
    MediumIterator<TimePolicyFor<features>> segments(scene, shadow.ray(), {}, shadow.medium_stack);
    segments.start_segment({.t = shadow.limit});
    unblocked *= transmittance_of(optical_depth_of(segments));
  }
  unblocked = clamp_fireflies<features>(scene, unblocked, bounces);
  if ((has_media && scene.has_null_surfaces) ||
      (has(features, KernelFeatures::clear_glass) && shadow.flags != 0 && unblocked != shadow.radiance)) {
    shadow.flags |= ShadowRay::needs_stage;
  } else {
    shadow.radiance = unblocked;
  }
}

}  // namespace twinray::kernel
