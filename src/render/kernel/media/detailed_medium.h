#pragma once

#include "render/kernel/media/grid_walk.h"

namespace twinray::kernel {

/// The part of a ray that lies in one volume. Its distances are in units of the ray's direction.
struct MediumSpan {
  Ray ray;
  float start, end;
};

/// An unbiased estimate of the transmittance, by residual ratio tracking. `extinction` is per unit of distance.
TWINRAY_HD_SHARED Rgb transmittance_through(const SceneView& scene, const SparseGrid& density, Rgb extinction,
                                            MediumSpan span, uint32_t key) {
  const float densest = max_component(extinction);
  if (!density || !(densest > 0)) return transmittance_of(extinction * (span.end - span.start));
  RandomStream random(key);
  GridWalk walk(scene, density, span.ray, span.start, span.end);
  Collisions collisions(walk, densest, random.next_exponential());
  const Rgb shares = extinction / densest;
  Rgb kept(1);
  float mass = 0;
  const auto collide = [&](float /*distance*/, Rgb share) {
    kept *= 1.0f - shares * share;
    kept *= random.roulette(max_component(kept), 0.125f);
    return is_zero(kept);
  };
  while (walk.next()) {
    mass = fma(walk.cell().least, walk.end() - walk.start(), mass);
    if (collisions.in_cell(walk, walk.end(), random, collide)) return Rgb(0);
  }
  return kept * transmittance_of(extinction * mass);
}

/// Collisions thins a medium whose voxels are opaque anyway. Its emission is thinned alike, so that it keeps its
/// radiance.
TWINRAY_HD_SHARED float thinning_at(const SceneView& scene, const SparseGrid& density, float extinction, const Ray& ray,
                                    float distance) {
  GridWalk walk(scene, density, ray, distance, infinity);
  if (!walk.next() || walk.start() > distance) return 1;
  return Collisions(walk, extinction, 0).thinning_at(walk, distance);
}

/// An unbiased estimate of the radiance that a medium emits along a span, as it arrives at the span's start. The ray's
/// direction must be a unit vector. A grid is integrated by stratified samples in each of its cells.
TWINRAY_HD_SHARED Rgb emission_through(const SceneView& scene, const VolumeDetail& detail, Rgb extinction,
                                       MediumSpan span, uint32_t key) {
  if (!detail.glow) {
    const float distance = span.end - span.start;
    return detail.emission * each_channel(extinction, [&](float rate) {
             const float depth = rate * distance;
             return depth < 0.01f ? min(distance, 1e10f) * (1 - depth / 2) : (1 - portable::exp(-depth)) / rate;
           });
  }

  RandomStream random(key);
  const float densest = max_component(extinction) * (detail.density ? detail.density.most : 1);
  const bool may_thin = detail.density && densest > 0 &&
                        Collisions(GridWalk(scene, detail.density, span.ray, 0, 0), max_component(extinction), 0)
                            .may_thin(detail.density);
  Rgb radiance(0);
  Rgb kept(1);
  for (GridWalk walk(scene, detail.glow, span.ray, span.start, span.end); walk.next();) {
    const float distance = walk.end() - walk.start();
    const auto steps = static_cast<uint32_t>(clamp(distance * max(walk.voxel_rate() / 4, densest), 0.0f, 15.0f)) + 1;
    const float step = distance / static_cast<float>(steps);
    const float offset = random.next();
    for (uint32_t index = 0; index < steps; ++index) {
      span.end = fma(static_cast<float>(index) + offset, step, walk.start());
      kept *= transmittance_through(scene, detail.density, extinction, span, key = mix_bits(key + 1));
      span.start = span.end;
      const float thinning =
          may_thin ? thinning_at(scene, detail.density, max_component(extinction), span.ray, span.end) : 1;
      radiance += kept * walk.value_at(span.end) * (step * thinning);
      kept *= random.roulette(max_component(kept), 1.0f / 32);
      if (is_zero(kept)) return radiance * detail.emission;
    }
  }
  return radiance * detail.emission;
}

}  // namespace twinray::kernel
