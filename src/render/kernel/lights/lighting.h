#pragma once

#include "render/kernel/geometry/surface.h"
#include "render/kernel/sampling/sampler.h"

// The scene's lights as a whole. Densities here include the chance of choosing the light.
//
// The constant environment is not among the lights that are sampled: following the BSDF already samples it perfectly.

namespace twinray::kernel {

/// The last light whose share of the 2^32 choices starts at or before `choice`.
TWINRAY_HD uint32_t choose_light(Span<const uint32_t> starts, uint32_t choice) {
  uint32_t first = 0;
  for (uint32_t count = starts.size(); count > 1; count -= count / 2) {
    if (starts[first + count / 2] <= choice) first += count / 2;
  }
  return first;
}

TWINRAY_HD LightSample sample_lights(const SceneView& scene, Vec3 from, Draw draw) {
  if (scene.lights.empty()) return {};
  const Light light = scene.lights[choose_light(scene.light_starts, draw.choice)];
  LightSample sample;
  switch (light.kind) {
    case Light::Kind::triangle: sample = light.triangle.sample(from, draw.point); break;
    case Light::Kind::sphere:
      sample = light.sphere.sample(scene.objects[light.sphere.object].space, from, draw.point);
      break;
    case Light::Kind::point: sample = light.point.sample(from); break;
    case Light::Kind::sun: sample = light.sun.sample(from, draw.point); break;
  }
  sample.weight *= 1 / light.probability;
  sample.pdf *= light.probability;
  return sample;
}

/// The density with which sample_lights() would have made a ray that met the front of an emitting surface.
TWINRAY_HD float pdf_of_emitter(const SceneView& scene, const Ray& ray, const Surface& surface) {
  const Light& light = scene.lights[scene.first_lights[surface.object] + surface.primitive];
  return light.probability * (light.kind == Light::Kind::sphere
                                  ? SphereLight::pdf(scene.objects[surface.object].space, ray.origin, ray.direction)
                                  : light.triangle.pdf(ray.origin, ray.direction, surface.position));
}

/// What a ray sees that leaves the scene, weighted against light sampling. `scatter_pdf` is that of its direction.
TWINRAY_HD Rgb radiance_from_sky(const SceneView& scene, Vec3 direction, float scatter_pdf) {
  Rgb radiance = scene.environment;
  for (uint32_t index = 0; index < scene.sun_count; ++index) {
    const Light& light = scene.lights[index];
    if (light.sun.is_seen_along(direction)) {
      radiance += light.sun.radiance() * mis_weight(scatter_pdf, light.probability * light.sun.pdf());
    }
  }
  return radiance;
}

}  // namespace twinray::kernel
