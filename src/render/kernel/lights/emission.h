#pragma once

#include "render/kernel/accel/alpha_test.h"
#include "render/kernel/bsdf/shading_context.h"

namespace twinray::kernel {

/// The fraction of the emission under a clear coat that gets through it, as KHR_materials_clearcoat defines it.
TWINRAY_HD float coat_transmittance(const SceneView& scene, const Material& material, const SurfacePoint& point,
                                    float cosine) {
  if (!material.is(Material::coated)) return 1;
  const float grazing = max(1 - abs(cosine), 0.0f);
  const float reflectance = fma(0.96f, square(square(grazing)) * grazing, 0.04f);
  return 1 - min(value_at(scene, material.get<Principled>().clearcoat, point), 1.0f) * reflectance;
}

/// The radiance that a surface emits in a direction with this cosine to its normal. `random` chooses among the parts of
/// a Mix, as in ResolvedMaterial::of().
TWINRAY_HD_SHARED Rgb emission_at(const SceneView& scene, SurfacePoint point, float cosine, float random) {
  Rgb emission(0);
  descend_mixes(scene, scene.materials[scene.objects[point.object].material], point, cosine > 0, random,
                [&](const Material& level) {
                  emission += value_at(scene, level.emission, point) * coat_transmittance(scene, level, point, cosine);
                });
  return emission;
}

/// The emission times the probability that a ray which is aimed at the point hits it: what next-event estimation must
/// find.
TWINRAY_HD_SHARED Rgb radiance_from(const SceneView& scene, SurfacePoint point, float cosine, float random) {
  const Material& material = scene.materials[scene.objects[point.object].material];
  return emission_at(scene, point, cosine, random) *
         (material.is(Material::light_only) ? 1 : opacity_at(scene, material, point));
}

}  // namespace twinray::kernel
