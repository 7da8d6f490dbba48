#pragma once

#include "render/kernel/accel/alpha_test.h"
#include "render/kernel/bsdf/shading_context.h"
#include "render/kernel/lights/moving_lights.h"

// The scene's lights as a whole. Densities here include the chance of choosing the light. Unless `rich`, the lights are
// suns, points, and triangles and spheres of even radiance, and there is no light tree.
//
// A constant environment is not among the lights that are sampled: following the BSDF already samples it perfectly.

namespace twinray::kernel {

/// What a clear coat lets through of the emission under it, as KHR_materials_clearcoat has it.
TWINRAY_HD float through_coat(const SceneView& scene, const Material& material, const SurfacePoint& spot,
                              float cosine) {
  if (!material.is(Material::coated)) return 1;
  const float grazing = max(1 - abs(cosine), 0.0f);
  const float reflectance = fma(0.96f, square(square(grazing)) * grazing, 0.04f);
  return 1 - min(value_at(scene, material.principled.clearcoat, spot), 1.0f) * reflectance;
}

/// In a direction with this cosine against the normal, and with the same `random` as Part::of().
TWINRAY_HD_SHARED Rgb emission_at(const SceneView& scene, SurfacePoint spot, float cosine, float random) {
  Rgb emission(0);
  descend_mixes(scene, scene.materials[scene.objects[spot.object].material], spot, cosine > 0, random,
                [&](const Material& level) {
                  emission += value_at(scene, level.emission, spot) * through_coat(scene, level, spot, cosine);
                });
  return emission;
}

/// What a ray that is aimed at the spot finds there, on average over `random`.
TWINRAY_HD_SHARED Rgb radiance_from(const SceneView& scene, SurfacePoint spot, float cosine, float random) {
  const Material& material = scene.materials[scene.objects[spot.object].material];
  return emission_at(scene, spot, cosine, random) *
         (material.is(Material::light_only) ? 1 : opacity_at(scene, material, spot));
}

TWINRAY_HD_SHARED Rgb environment_at(const SceneView& scene, Vec2 uv) {
  const ImageTexture image = scene.textures[scene.environment.texture].image;
  const Rgb texel = max(Rgb(image.at(uv, scene.texels, scene.linear_bytes)), Rgb(0));
  return multiply_add(texel, scene.environment.strength, scene.environment.color);
}

/// The weight of light that was found by scattering, with these densities of its direction.
template <bool rich>
TWINRAY_HD float bsdf_mis_weight(const SceneView& scene, float bsdf_pdf, float light_pdf) {
  if (!rich || scene.strategy == Strategy::both) return mis_weight(bsdf_pdf, light_pdf);
  return scene.strategy == Strategy::lights && bsdf_pdf < infinity && light_pdf > 0 ? 0 : 1;
}

/// And of light that was sampled.
template <bool rich>
TWINRAY_HD float light_mis_weight(const SceneView& scene, float bsdf_pdf, float light_pdf) {
  if (!rich || scene.strategy == Strategy::both) return mis_weight(light_pdf, bsdf_pdf);
  return scene.strategy == Strategy::materials && light_pdf < infinity ? 0 : 1;
}

namespace detail {

/// The light tree has the last entry of `light_cdf`, and all the choices from there on but the very last.
TWINRAY_HD uint32_t choices_for_tree(const SceneView& scene) { return ~scene.light_cdf[scene.light_cdf.size() - 1]; }

template <bool rich, typename TimePolicy>
TWINRAY_HD LightSample sample_light(const SceneView& scene, const Light& light, Vec3 from, Vec2 random, float for_mix,
                                    TimePolicy time) {
  if (light.kind == Light::Kind::point) return light.point.sample(from, rich);
  if (light.kind == Light::Kind::sun) return light.sun.sample(from, random);
  if (rich && light.kind == Light::Kind::spot) return light.spot.sample(from);
  if (rich && light.kind == Light::Kind::environment) {
    LightSample sample = scene.environment.sample(scene.environment_cdf, from, random);
    sample.weight *= environment_at(scene, Vec2(sample.coordinates));
    return sample;
  }

  const Emitter& emitter = light.emitter;
  const bool both_sides = rich && light.is(Light::both_sides);
  LightSample sample;
  if (light.kind == Light::Kind::sphere) {
    const Object& object = object_at(scene, emitter.object, time);
    if (!TimePolicy::moves || !is_collapsed(object.space)) sample = SphereLight::sample(object.space, from, random);
  } else if (rich && light.kind == Light::Kind::disk) {
    sample = sample_disk_light(emitter.panel, object_at(scene, emitter.object, time).space, from, random, both_sides);
  } else {
    sample = sample_triangle_light(emitter.panel, emitter.triangle, from, random, both_sides);
  }
  const bool varies = rich && light.is(Light::varying) && sample.pdf > 0;
  sample.weight *=
      varies ? radiance_from(scene, {emitter.object, emitter.primitive, sample.coordinates}, sample.cosine, for_mix)
             : emitter.radiance;
  if (varies && light.is(Light::unseen)) sample.pdf = infinity;
  return sample;
}

}  // namespace detail

/// `for_mix` is one more random number, for an emitter whose material is a Mix.
template <bool rich, typename TimePolicy = StaticTime>
TWINRAY_HD LightSample sample_lights(const SceneView& scene, const LightSampleContext& receiver, Draw draw,
                                     float for_mix, TimePolicy time = {}) {
  if (scene.lights.empty()) return {};
  uint32_t index = last_not_above(scene.light_cdf, 0, scene.light_cdf.size(), draw.choice);
  float chance_in_tree = 0;
  if (rich && !scene.light_nodes.empty() && index + 1 == scene.light_cdf.size()) {
    const uint32_t choices = detail::choices_for_tree(scene);
    const LightWalk walk =
        choose_leaf(scene.light_nodes, receiver, choices, min(draw.choice - scene.light_cdf[index], choices - 1));
    if (walk.choices == 0) return {};
    index = scene.light_leaves[walk.leaf];
    chance_in_tree = walk.probability();
  }
  const Light light = light_at(scene, index, time);
  LightSample sample = detail::sample_light<rich>(scene, light, receiver.position, draw.point, for_mix, time);
  const float probability = chance_in_tree > 0 ? chance_in_tree : light.probability;
  sample.weight *= 1 / probability;
  sample.pdf *= probability;
  sample.light = index;
  return sample;
}

/// The density with which sample_lights() would have made a ray that met an emitting side of a surface.
template <bool rich, typename TimePolicy = StaticTime>
TWINRAY_HD float pdf_of_emitter(const SceneView& scene, const Ray& ray, LightSampleHint light_hint,
                                const Surface& surface, TimePolicy time = {}) {
  const Light& light = light_at(scene, scene.first_lights[surface.spot.object] + surface.spot.primitive, time);
  // A sphere is sampled on its near side, even if rays can see through that.
  if (rich && light.kind == Light::Kind::sphere && dot(ray.direction, surface.normal) > 0) return 0;
  const float probability =
      rich && !scene.light_nodes.empty()
          ? chance_of_leaf(scene.light_nodes, {ray.origin, light_hint}, detail::choices_for_tree(scene), light.leaf)
          : light.probability;
  return probability * (light.kind == Light::Kind::sphere
                            ? SphereLight::pdf(surface.object->space, ray.origin, ray.direction)
                            : light.emitter.panel.pdf(ray, surface.position));
}

/// What a ray sees that leaves the scene, weighted against light sampling. `bsdf_pdf` is that of its direction.
template <bool rich, typename TimePolicy = StaticTime>
TWINRAY_HD Rgb radiance_of_miss(const SceneView& scene, Vec3 direction, float bsdf_pdf, TimePolicy time = {}) {
  Rgb radiance = scene.environment.color;
  if (rich && scene.environment.texture != none) {
    const Environment::Place place = scene.environment.place_of(direction);
    const float pdf = scene.lights[scene.sun_count].probability * scene.environment.pdf(scene.environment_cdf, place);
    radiance = environment_at(scene, place.uv) * bsdf_mis_weight<rich>(scene, bsdf_pdf, pdf);
  }
  for (uint32_t index = 0; index < scene.sun_count; ++index) {
    const Light& light = light_at(scene, index, time);
    if (light.sun.is_seen_along(direction)) {
      radiance += light.sun.radiance() * bsdf_mis_weight<rich>(scene, bsdf_pdf, light.probability * light.sun.pdf());
    }
  }
  return radiance;
}

}  // namespace twinray::kernel
