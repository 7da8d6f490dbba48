#pragma once

#include "render/kernel/film/aov_pixel.h"
#include "render/kernel/integrator/path.h"

// What the camera sees first. It follows from the scene alone, so it is found once and never enters the film.

namespace twinray::kernel {

/// As a path sees: past cut-outs, and past the invisible boundaries of media.
TWINRAY_HD_SHARED Hit first_seen(const SceneView& scene, Ray ray, AlphaTest<MotionTime> filter) {
  Hit hit = cast<Query::closest_hit>(scene, ray, filter);
  while (hit && scene.material_of(hit).precedence == Precedence::clear) hit = next_hit(scene, ray, filter, hit);
  return hit;
}

TWINRAY_HD Rgb albedo_at(const SceneView& scene, const Material& material, const SurfacePoint& spot) {
  const auto color_of = [&](TexturedValue<Rgb> slot) { return min(value_at(scene, slot, spot), Rgb(1)); };
  switch (material.kind) {
    case Material::Kind::conductor: {
      const Conductor& metal = material.conductor;
      return Conductor::Reflectance{{color_of(metal.color)}, metal.eta, metal.k, metal.has_ior != 0}(1);
    }
    case Material::Kind::glass: return color_of(material.glass.color);
    case Material::Kind::thin_glass: return color_of(material.thin_glass.color);
    case Material::Kind::plastic: return color_of(material.plastic.color);
    case Material::Kind::principled: return color_of(material.principled.color);
    default: return color_of(material.diffuse.color);
  }
}

/// For a pixel of the film, from this many of its samples.
TWINRAY_HD AovPixel trace_first_hits(const SceneView& scene, uint32_t film_pixel, uint32_t samples) {
  const Camera& camera = scene.camera;
  const uint32_t pixel = scene.pixel_in_image(film_pixel);
  AovPixel aov_pixels;
  for (uint32_t index = 0; index <= samples; ++index) {
    const bool is_central = index == samples;
    const SampleId sample{pixel, is_central ? 0 : index};
    const Ray ray =
        is_central ? camera.clipped(camera.ray_through(pixel, Vec2(0))) : start_path<MotionTime>(scene, sample).ray;
    AlphaTest<MotionTime> filter = alpha_test_for<MotionTime>(scene, sample, 0, false);
    if (is_central) filter = {steady_key, {}};
    const Hit hit = first_seen(scene, ray, filter);
    if (!hit) continue;
    const Object object = object_at(scene, scene.object_of(hit), filter.time);
    const Surface surface = surface_at(scene, ray, hit, object);
    const bool is_in_front = dot(ray.direction, surface.normal) < 0;
    const float for_mix = is_central ? 0.5f : BounceDraws({scene.seed, pixel, index}, 0)[Purpose::mix].point.x;
    const Part part = Part::of<true>(scene, scene.materials[object.material], surface.spot, is_in_front, for_mix);
    const Vec3 normal = part.shading_normal(scene, surface) * (is_in_front ? 1.0f : -1.0f);
    if (is_central) {
      aov_pixels.normal = normal;
      aov_pixels.depth = dot(surface.position - camera.position, camera.forward);
      aov_pixels.position = surface.position;
      aov_pixels.uv = uv_at(scene, surface.spot, false);
      aov_pixels.object = object.id + 1;
      aov_pixels.material = object.material + 1;
    } else {
      aov_pixels.albedo += albedo_at(scene, *part.material, surface.spot);
      aov_pixels.mean_normal += normal;
      aov_pixels.alpha += 1;
    }
  }
  const auto count = static_cast<float>(samples);
  aov_pixels.albedo /= count;
  aov_pixels.mean_normal /= count;
  aov_pixels.alpha /= count;
  return aov_pixels;
}

}  // namespace twinray::kernel
