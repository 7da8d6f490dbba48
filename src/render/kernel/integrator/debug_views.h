#pragma once

#include "render/kernel/integrator/path.h"

// The debug views, which show normals, UVs, IDs, traversal cost, NaNs or plainly shaded surfaces in place of radiance.
// They go through the film like radiance, and so are the same on every device.

namespace twinray::kernel {

/// A heat map of BVH traversal steps, from black through red and yellow to white. The red channel is steps / 32.
TWINRAY_HD Rgb color_of_cost(uint32_t steps) {
  const float heat = static_cast<float>(steps) / 32;
  return {heat, max(heat - 0.5f, 0.0f) / 2, max(heat - 2, 0.0f) / 2};
}

/// Wraps a texture coordinate to [0, 1]. Many meshes have a coordinate of 0 or 1 everywhere, so a value that is outside
/// only by rounding is clamped instead.
TWINRAY_HD float wrapped_uv(float coordinate) {
  return abs(coordinate - 0.5f) < 0.5001f ? clamp(coordinate, 0.0f, 1.0f) : coordinate - floor(coordinate);
}

TWINRAY_HD Rgb color_of_id(uint32_t id) {
  const uint32_t bits = mix_bits(id + 1);
  const Rgb random = Rgb(bits & 0xff, bits >> 8 & 0xff, bits >> 16 & 0xff) / 255.0f;
  return multiply_add(random * random, 0.95f, Rgb(0.05f));
}

/// Shades a surface as if by a light at the camera. Black and white surfaces become greys, so that their shapes show.
TWINRAY_HD Rgb color_of_solid(Rgb albedo, float cosine) {
  return multiply_add(albedo, 0.75f, Rgb(0.125f)) * (0.25f + 0.75f * abs(cosine));
}

/// Computes a sample of one of the views that need only the camera's ray.
TWINRAY_HD SampleResult debug_sample(const SceneView& scene, SampleId sample) {
  const Ray ray = camera_ray<MotionTime>(scene, sample);
  const AlphaTest<MotionTime> filter = alpha_test_for<MotionTime>(scene, sample, 0, false);
  TraversalStack stack;
  Traversal<Query::closest_hit, true, AlphaTest<MotionTime>> traversal(scene, stack);
  traversal.start(ray, filter);
  uint32_t steps = 1;
  while (traversal.advance()) ++steps;
  if (scene.debug_view == DebugView::cost) return {color_of_cost(steps)};
  if (!traversal.hit()) {
    if (scene.has_transparent_background) return {.is_background = 1};
    return {Rgb(scene.debug_view == DebugView::solid ? 0.05f : 0)};
  }

  const Object object = object_at(scene, scene.object_of(traversal.hit()), filter.time);
  const Surface surface = surface_at(scene, ray, traversal.hit(), object);
  if (scene.debug_view == DebugView::ids) return {color_of_id(object.id)};
  if (scene.debug_view == DebugView::uvs) {
    const Vec2 uv = uv_at(scene, surface.point, false);
    return {{wrapped_uv(uv.x), wrapped_uv(uv.y), 0}};
  }
  const float mix_random = BounceDraws(scene.sampler_of(sample), 0)[Purpose::mix].point.x;
  const ResolvedMaterial resolved = ResolvedMaterial::of(scene, scene.materials[object.material], surface.point,
                                                         dot(ray.direction, surface.normal) < 0, mix_random);
  const Vec3 normal = resolved.shading_normal(scene, surface);
  if (scene.debug_view == DebugView::normals) return {multiply_add(normal, 0.5f, Rgb(0.5f))};
  return {color_of_solid(albedo_at(scene, *resolved.material, surface.point), dot(normal, ray.direction))};
}

/// Colours a sample for the NaN view: dim grey if it is valid, magenta for a NaN, and cyan if it saturates the film.
/// The markers are so bright that one shows among any number of samples.
TWINRAY_HD SampleResult with_nans_marked(SampleResult result) {
  constexpr float marker = 0x1p40f;
  if (has_nan(result.radiance)) return {{marker, 0, marker}};
  if (max_component(abs(result.radiance)) > FixedSum::largest_term) return {{0, marker, marker}};
  return {Rgb(min(luminance(result.radiance), 1.0f) / 2), result.is_background};
}

}  // namespace twinray::kernel
