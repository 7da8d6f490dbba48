#pragma once

#include "render/kernel/geometry/traversal.h"
#include "render/kernel/lights/lighting.h"

// The path tracer, as stages that know nothing of threads or queues: start_path, cast, shade. A path's radiance is
// summed in bounce order, with what a bounce emits before what its shadow ray brings. Any schedule that keeps this
// order gives the same bits.

namespace twinray::kernel {

struct SampleId {
  uint32_t pixel;
  uint32_t index;
};

struct Path {
  Ray ray;  ///< Its direction is a unit vector.
  Rgb throughput{1};
  float scatter_pdf = infinity;  ///< Of the ray's direction.
  float eta_squared = 1;         ///< The part of the throughput's loss that leaving the glass will give back.
  uint32_t bounce = 0;           ///< Scattering events so far.
};

/// What one bounce adds to a path's radiance, and what is left to do.
struct Shading {
  Rgb emitted{0};
  Rgb direct{0};  ///< Counts if nothing blocks the shadow ray.
  Ray shadow_ray{};
  bool continues = false;

  TWINRAY_HD bool has_shadow_ray() const { return !is_zero(direct); }
};

TWINRAY_HD Path start_path(const SceneView& scene, SampleId sample) {
  const Draw draw = Sampler(scene.seed, sample.pixel, sample.index).draw(dimension::filter);
  return {.ray = scene.camera.ray_through(sample.pixel, sample_filter(scene.camera.filter, draw.point))};
}

namespace detail {

/// The shading normal, turned as little as is needed to keep the mirror direction above the true surface (Keller et
/// al., "The Iray Light Transport Simulation and Rendering System", 2017). All three vectors are on the viewer's side.
TWINRAY_HD Vec3 keep_reflection_above(Vec3 shading_normal, Vec3 normal, Vec3 to_viewer) {
  const Vec3 mirrored = multiply_add(shading_normal, 2 * dot(shading_normal, to_viewer), -to_viewer);
  const float shortfall = min(0.01f, dot(normal, to_viewer) / 2) - dot(normal, mirrored);
  if (!(shortfall > 0)) return shading_normal;
  const Vec3 halfway = normalize(to_viewer + normalize(multiply_add(normal, shortfall, mirrored)));
  return is_finite(halfway) ? halfway : normal;
}

/// A surface with its material, as the path that reached it sees it.
struct Bounce {
  const Surface& surface;
  const Material& material;
  Vec3 normal;  ///< The true one, on the viewer's side.
  Frame frame;
  Viewer viewer;

  TWINRAY_HD static Bounce at(const Surface& surface, const Material& material, Vec3 to_viewer, bool is_in_front) {
    const float side = is_in_front ? 1.0f : -1.0f;
    const Vec3 normal = surface.normal * side;
    const Vec3 smooth = surface.shading_normal * side;
    const Frame frame(material.is_specular() ? keep_reflection_above(smooth, normal, to_viewer) : smooth);
    return {surface, material, normal, frame, {frame.to_local(to_viewer), is_in_front}};
  }

  /// Next-event estimation.
  TWINRAY_HD void light(const SceneView& scene, const Path& path, Draw draw, Shading& shading) const {
    const LightSample sample = sample_lights(scene, surface.departure(normal), draw);
    if (!(sample.pdf > 0 && dot(sample.direction, normal) > 0)) return;
    const Scattering scattering = material.evaluate(viewer, frame.to_local(sample.direction));
    if (!(scattering.pdf > 0)) return;
    shading.direct = path.throughput * scattering.value * sample.weight * mis_weight(sample.pdf, scattering.pdf);
    shading.shadow_ray = sample.shadow_ray;
  }

  /// Sends the path on, if the material lets it.
  TWINRAY_HD bool scatter(Path& path, Draw draw) const {
    const ScatterSample sample = material.sample(viewer, draw.point, draw.unit_choice());
    const Vec3 direction = frame.to_world(sample.direction);
    const Vec3 side = sample.direction.z > 0 ? normal : -normal;
    // A shading normal can send a ray through the surface that was meant to leave it, and light would leak that way.
    if (!(sample.pdf > 0 && dot(direction, side) > 0)) return false;

    path.ray = {surface.departure(side), normalize(direction)};
    path.throughput *= sample.weight;
    path.scatter_pdf = sample.pdf;
    path.eta_squared *= square(sample.eta);
    return !is_zero(path.throughput);
  }
};

/// Russian roulette. Even a path that loses nothing may end, so that one caught between mirrors does.
TWINRAY_HD bool survives_roulette(Path& path, float random) {
  const float chance = min(max_component(path.throughput) * path.eta_squared, 0.95f);
  if (!(random < chance)) return false;
  path.throughput *= 1 / chance;
  return true;
}

}  // namespace detail

/// Takes in what the path's ray met. If the result `continues`, the path holds its next ray.
TWINRAY_HD Shading shade(const SceneView& scene, SampleId sample, const Hit& hit, Path& path) {
  const Vec3 direction = path.ray.direction;
  if (!hit) return {.emitted = path.throughput * radiance_from_sky(scene, direction, path.scatter_pdf)};

  const Surface surface = surface_at(scene, path.ray, hit);
  const Material material = scene.materials[scene.objects[surface.object].material];
  const bool is_in_front = dot(direction, surface.normal) < 0;

  Shading shading;
  if (is_in_front && !is_zero(material.emission)) {
    const float weight = mis_weight(path.scatter_pdf, pdf_of_emitter(scene, path.ray, surface));
    shading.emitted = path.throughput * material.emission * weight;
  }
  if (path.bounce == scene.max_bounces) return shading;

  const Sampler sampler(scene.seed, sample.pixel, sample.index);
  const auto bounce = detail::Bounce::at(surface, material, -direction, is_in_front);
  if (!material.is_specular()) bounce.light(scene, path, sampler.draw(dimension::light(path.bounce)), shading);
  shading.continues = bounce.scatter(path, sampler.draw(dimension::scatter(path.bounce)));
  if (shading.continues && path.bounce >= scene.roulette_after) {
    shading.continues = detail::survives_roulette(path, sampler.draw(dimension::roulette(path.bounce)).point.x);
  }
  ++path.bounce;
  return shading;
}

/// The simplest schedule: follows one path to its end, adds to its `radiance`, and returns how many rays that took.
template <bool has_instances>
TWINRAY_HD uint32_t finish_path(const SceneView& scene, SampleId sample, Path path, Rgb& radiance) {
  for (uint32_t rays = 1;; ++rays) {
    const Shading shading = shade(scene, sample, cast<Query::closest_hit, has_instances>(scene, path.ray), path);
    radiance += shading.emitted;
    if (shading.has_shadow_ray()) {
      ++rays;
      if (!cast<Query::any_hit, has_instances>(scene, shading.shadow_ray)) radiance += shading.direct;
    }
    if (!shading.continues) return rays;
  }
}

}  // namespace twinray::kernel
