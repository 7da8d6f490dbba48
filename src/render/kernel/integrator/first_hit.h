#pragma once

#include "render/kernel/film/aov_pixel.h"
#include "render/kernel/integrator/path.h"

// What the camera sees first. It follows from the scene alone, so it is found once and never enters the film.

namespace twinray::kernel {

/// As a path sees: past cut-outs, and past the invisible boundaries of media.
TWINRAY_HD_SHARED Hit first_seen(const SceneView& scene, Ray ray, AlphaTest<MotionTime> filter) {
  Hit hit = cast<Query::closest_hit>(scene, ray, filter);
  while (hit && material_of(scene, hit).precedence == Precedence::clear)
    hit = trace(scene, NextHitQuery<MotionTime>{ray, filter, hit});
  return hit;
}

TWINRAY_HD Rgb albedo_at(const SceneView& scene, const Material& material, const SurfacePoint& point) {
  return BsdfKinds::dispatch(material.kind, [&]<typename Kind>(Kind /*tag*/) {
    const Kind& bsdf = material.get<Kind>();
    const Rgb color = min(value_at(scene, bsdf.color, point), Rgb(1));
    if constexpr (requires { &Kind::albedo; }) {
      return bsdf.albedo(color);
    } else {
      return color;
    }
  });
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
        is_central ? clipped(camera, pinhole_ray(camera, pixel, Vec2(0))) : camera_ray<MotionTime>(scene, sample);
    AlphaTest<MotionTime> filter = alpha_test_for<MotionTime>(scene, sample, 0, false);
    if (is_central) filter = {steady_key, {}};
    const Hit hit = first_seen(scene, ray, filter);
    if (!hit) continue;
    const Object object = object_at(scene, scene.object_of(hit), filter.time);
    const Surface surface = surface_at(scene, ray, hit, object);
    const bool is_in_front = dot(ray.direction, surface.normal) < 0;
    const float for_mix = is_central ? 0.5f : BounceDraws({scene.seed, pixel, index}, 0)[Purpose::mix].point.x;
    const ResolvedMaterial part =
        ResolvedMaterial::of(scene, scene.materials[object.material], surface.point, is_in_front, for_mix);
    const Vec3 normal = part.shading_normal(scene, surface) * (is_in_front ? 1.0f : -1.0f);
    if (is_central) {
      aov_pixels.normal = normal;
      aov_pixels.depth = depth_of(camera, surface.position - camera.position);
      aov_pixels.position = surface.position;
      aov_pixels.uv = uv_at(scene, surface.point, false);
      aov_pixels.object = object.id + 1;
      aov_pixels.material = object.material + 1;
    } else {
      aov_pixels.albedo += albedo_at(scene, *part.material, surface.point);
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
