#pragma once

#include "render/kernel/lights/light.h"
#include "render/kernel/lights/light_tree.h"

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

/// The width of the light tree's interval in the lights' integer CDF, out of 2^32. The tree has the CDF's last entry,
/// and its interval ends at 2^32 - 1.
TWINRAY_HD uint32_t tree_cdf_width(const SceneView& scene) { return ~scene.light_cdf[scene.light_cdf.size() - 1]; }

/// Chooses a light and samples it. `mix_random` is one more random number, for an emitter whose material is a Mix.
template <KernelFeatures features>
TWINRAY_HD LightSample sample_lights(const SceneView& scene, const LightSampleContext& context, Draw draw,
                                     float mix_random, TimePolicyFor<features> time = {}) {
  if (scene.lights.empty()) return {};
  uint32_t index = last_not_above(scene.light_cdf, 0, scene.light_cdf.size(), draw.choice);
  float probability_in_tree = 0;
  if (has_light_tree<features>(scene) && index + 1 == scene.light_cdf.size()) {
    const uint32_t choices = tree_cdf_width(scene);
    const LightTreeTraversal traversal =
        choose_leaf(scene.light_nodes, context, choices, min(draw.choice - scene.light_cdf[index], choices - 1));
    if (traversal.choices == 0) return {};
    index = scene.light_leaves[traversal.leaf];
    probability_in_tree = traversal.probability();
  }

  const Light light = light_at(scene, index, time);
  const LightQuery<features> query{context.position, draw.point, mix_random, time};
  LightSample sample = light.visit<features>([&](const auto& kind) { return kind.sample(scene, query); });
  const float probability = probability_in_tree > 0 ? probability_in_tree : light.probability;
  sample.weight *= 1 / probability;
  sample.pdf *= probability;
  sample.light = index;
  return sample;
}

/// The density with which sample_lights() would have made a ray that hit an emitting side of a surface.
template <KernelFeatures features>
TWINRAY_HD float pdf_of_emitter(const SceneView& scene, const Ray& ray, LightSampleHint hint, const Surface& surface,
                                TimePolicyFor<features> time = {}) {
  const Light& light = light_at(scene, scene.first_lights[surface.point.object] + surface.point.primitive, time);
  const float probability = has_light_tree<features>(scene) ? probability_of_leaf(scene.light_nodes, {ray.origin, hint},
                                                                                  tree_cdf_width(scene), light.leaf)
                                                            : light.probability;
  if (light.is<TriangleLight>()) return probability * light.emitter().plane.pdf(ray, surface.position);
  const EmitterHit hit{surface.position, surface.normal, surface.point.coordinates};
  return probability * light.parameters.get<ShapeLight>().pdf<features>(surface.object->space, ray, hit);
}

/// The radiance that a ray finds when it leaves the scene, with its MIS weight. `bsdf_pdf` is that of its direction.
template <KernelFeatures features>
TWINRAY_HD Rgb radiance_of_miss(const SceneView& scene, Vec3 direction, float bsdf_pdf,
                                TimePolicyFor<features> time = {}) {
  Rgb radiance = scene.environment.color;
  if (has(features, KernelFeatures::general_lights) && scene.environment.texture != none) {
    const Environment::MapPoint point = scene.environment.map_point(direction);
    const float pdf = scene.lights[scene.sun_count].probability * scene.environment.pdf(scene.environment_cdf, point);
    radiance = environment_at(scene, point.uv) * bsdf_mis_weight<features>(scene, bsdf_pdf, pdf);
  }
  for (uint32_t index = 0; index < scene.sun_count; ++index) {
    const Light& light = light_at(scene, index, time);
    const SunLight& sun = light.parameters.get<SunLight>();
    if (sun.is_seen_along(direction))
      radiance += sun.radiance() * bsdf_mis_weight<features>(scene, bsdf_pdf, light.probability * sun.pdf());
  }
  return radiance;
}

}  // namespace twinray::kernel
