#pragma once

#include "render/kernel/lights/light_choice.h"

// Next-event estimation (NEE): choosing one of the scene's lights and sampling it, and the multiple importance sampling
// (MIS) weights that share light between that and BSDF sampling. Densities here include the probability of choosing the
// light.
//
// A constant environment is not among the lights that are sampled, as BSDF sampling already samples it perfectly.

namespace twinray::kernel {

/// The MIS weight of light that a BSDF sample hit.
template <KernelFeatures features>
TWINRAY_HD float bsdf_mis_weight(const SceneView& scene, float bsdf_pdf, float light_pdf) {
  if (!has(features, KernelFeatures::integrator_options) || scene.strategy == Strategy::both)
    return mis_weight(bsdf_pdf, light_pdf);
  return scene.strategy == Strategy::lights && bsdf_pdf < infinity && light_pdf > 0 ? 0 : 1;
}

/// The MIS weight of light that next-event estimation sampled.
template <KernelFeatures features>
TWINRAY_HD float light_mis_weight(const SceneView& scene, float bsdf_pdf, float light_pdf) {
  if (!has(features, KernelFeatures::integrator_options) || scene.strategy == Strategy::both)
    return mis_weight(light_pdf, bsdf_pdf);
  return scene.strategy == Strategy::materials && light_pdf < infinity ? 0 : 1;
}

template <KernelFeatures features>
TWINRAY_HD bool has_light_tree(const SceneView& scene) {
  return has(features, KernelFeatures::general_lights) && !scene.light_nodes.empty();
}

/// The probability with which a hint chooses a class. Without general lights, a scene has only one.
template <KernelFeatures features>
TWINRAY_HD float probability_of_class(const LightSampleHint& hint, LightClass kind) {
  return has(features, KernelFeatures::general_lights) ? hint.shares.probability(kind) : 1;
}

/// Returns the hint with the probabilities of the classes of lights at a point. `visibility` scales each class's
/// weight, and is zero where nothing is known of shadows.
template <KernelFeatures features>
TWINRAY_HD LightSampleHint with_light_shares(const SceneView& scene, LightSampleHint hint, Vec3 position,
                                             Vec3 visibility = Vec3(0), TimePolicyFor<features> time = {}) {
  if (has(features, KernelFeatures::general_lights) && has_several_light_classes(scene)) {
    const Vec3 weights = light_class_weights(scene, position, hint.normal(), time);
    const bool knows_shadows = !is_zero(visibility);
    hint.shares = LightClassShares(knows_shadows ? weights * visibility : weights, knows_shadows ? 0.1f : 0.25f);
  } else {
    hint.shares = LightClassShares::only(first_light_class(scene));
  }
  return hint;
}

/// Chooses a light for a point and samples it. The hint must come from with_light_shares(). `mix_random` is one more
/// random number, for an emitter whose material is a Mix.
template <KernelFeatures features>
TWINRAY_HD LightSample sample_lights(const SceneView& scene, Vec3 position, const LightSampleHint& hint, Draw draw,
                                     float mix_random, TimePolicyFor<features> time = {}) {
  constexpr bool is_general = has(features, KernelFeatures::general_lights);
  const LightClass kind = is_general ? hint.shares.choose(draw.choice) : first_light_class(scene);
  float probability = probability_of_class<features>(hint, kind);
  uint32_t index = scene.sun_count;
  if (kind == LightClass::suns) {
    index = is_general ? choose_sun(scene, hint.normal(), draw.unit_choice(), time) : 0;
    probability = probability_of_sun<features>(scene, index, hint, time);
  } else if (kind == LightClass::local && has_light_tree<features>(scene)) {
    const LightTreeTraversal traversal = choose_leaf(scene.light_nodes, hint.receiver_at(position), draw.choice);
    index = traversal.choices > 0 ? scene.light_leaves[traversal.leaf] : 0;
    probability *= traversal.probability();
  } else if (kind == LightClass::local) {
    if (scene.light_cdf.empty()) return {};
    index = scene.first_local_light + last_not_above(scene.light_cdf, 0, scene.light_cdf.size(), draw.choice);
    probability *= scene.lights[index].probability;
  }
  if (!(probability > 0)) return {};

  const Light light = light_at(scene, index, time);
  const LightQuery<features> query{position, draw.point, mix_random, time, hint.normal(), draw.unit_choice()};
  LightSample sample = light.visit<features>([&](const auto& own) { return own.sample(scene, query); });
  sample.weight *= 1 / probability;
  sample.pdf *= probability;
  sample.light = index;
  if (sample.pdf > 0 && casts_no_shadows<features>(scene, index)) {
    sample.pdf = infinity;
    sample.shadow_ray.limit = 0;
  }
  return sample;
}

/// The probability with which sample_lights() chooses a local light for a point.
template <KernelFeatures features>
TWINRAY_HD float probability_of_local_light(const SceneView& scene, const Light& light, Vec3 position,
                                            const LightSampleHint& hint) {
  return probability_of_class<features>(hint, LightClass::local) *
         (has_light_tree<features>(scene)
              ? probability_of_leaf(scene.light_nodes, hint.receiver_at(position), light.leaf)
              : light.probability);
}

/// The density with which sample_lights() would have made a ray that hit an emitting side of a surface.
template <KernelFeatures features>
TWINRAY_HD float pdf_of_emitter(const SceneView& scene, const Ray& ray, const LightSampleHint& hint,
                                const Surface& surface, TimePolicyFor<features> time = {}) {
  if (is_compiled(KernelFeatures::curves, features) && surface.object->is(Object::curves)) return 0;
  const Light& light = light_at(scene, scene.first_lights[surface.point.object] + surface.point.primitive, time);
  const float probability = probability_of_local_light<features>(scene, light, ray.origin, hint);
  if (light.is<TriangleLight>()) return probability * light.emitter().plane.pdf(ray, surface.position);
  const EmitterHit hit{surface.position, surface.normal, surface.point.coordinates};
  return probability * light.parameters.get<ShapeLight>().pdf<features>(surface.object->space, ray, hit);
}

struct IgnoreParts {
  TWINRAY_HD void operator()(Rgb /*part*/, uint32_t /*sun*/) const {}
};

/// The radiance that a ray finds when it leaves the scene, with its MIS weight. `bsdf_pdf` is that of its direction.
/// It calls note(part, sun) for each part of the sum, with `none` for the environment.
template <KernelFeatures features, typename Note = IgnoreParts>
TWINRAY_HD Rgb radiance_of_miss(const SceneView& scene, Vec3 direction, bool is_camera_ray, float bsdf_pdf,
                                const LightSampleHint& hint, TimePolicyFor<features> time = {}, Note note = {}) {
  const Environment& environment = scene.environment;
  Rgb radiance = environment.color;
  if (has(features, KernelFeatures::general_lights) && environment.texture != none) {
    const Environment::MapPoint point = environment.map_point(direction);
    radiance = environment_at(scene, point.uv);
    if (bsdf_pdf < infinity) {
      const float pdf = hint.shares.probability(LightClass::environment) *
                        environment.pdf(scene.environment_cdf, environment.bin_of(hint.normal()), point);
      radiance *= bsdf_mis_weight<features>(scene, bsdf_pdf, pdf);
    }
  }
  note(radiance, none);
  for (uint32_t index = 0; index < scene.sun_count; ++index) {
    const Light& light = light_at(scene, index, time);
    const SunLight& sun = light.parameters.get<SunLight>();
    if (!sun.is_seen_along(direction) || (bsdf_pdf < infinity && casts_no_shadows<features>(scene, index))) continue;
    if (has(features, KernelFeatures::path_history) && is_camera_ray && !scene.light_options[index].is_camera_visible)
      continue;
    const float pdf = probability_of_sun<features>(scene, index, hint, time) * sun.pdf();
    const Rgb part = sun.radiance() * bsdf_mis_weight<features>(scene, bsdf_pdf, pdf);
    radiance += part;
    note(part, index);
  }
  return radiance;
}

}  // namespace twinray::kernel
