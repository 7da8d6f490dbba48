#pragma once

#include "render/kernel/geometry/traversal.h"
#include "render/kernel/textures/look_up.h"

namespace twinray::kernel {

/// The chance that a ray meets the surface at all.
TWINRAY_HD float opacity_at(const SceneView& scene, const Material& material, const Spot& spot) {
  const float opacity = min(value_at(scene, material.opacity, spot), 1.0f);
  if (material.opacity_cutoff == 0) return opacity;
  return opacity >= material.opacity_cutoff ? 1 : 0;
}

/// The sieve for surfaces that are not opaque. Each is there for a ray or is not, by a hash that no tree affects.
struct CutOuts {
  uint32_t key;  ///< Differs from ray to ray.

  TWINRAY_HD bool operator()(const SceneView& scene, const Hit& hit, Vec3 coordinates) const {
    const uint32_t object = scene.object_of(hit);
    if (!scene.materials[scene.objects[object].material].is(Material::cut_out)) return true;
    return is_there(scene, {object, scene.primitive_of(hit), coordinates}, key ^ bit_cast<uint32_t>(hit.t));
  }

 private:
  TWINRAY_HD_SHARED static bool is_there(const SceneView& scene, Spot spot, uint32_t key) {
    const Object& object = scene.objects[spot.object];
    const float random = Draw::to_unit(mix_bits(mix_bits(mix_bits(key) + object.id) + spot.primitive));
    return random < opacity_at(scene, scene.materials[object.material], spot);
  }
};

/// Casts a ray with the simplest walk that the scene allows.
template <Query query, bool may_have_cut_outs>
TWINRAY_HD Hit cast_keyed(const SceneView& scene, const Ray& ray, uint32_t key) {
  if constexpr (may_have_cut_outs) {
    if (scene.has_cut_outs) {
      return scene.instances.empty() ? cast<query, false>(scene, ray, CutOuts{key})
                                     : cast<query>(scene, ray, CutOuts{key});
    }
  }
  return scene.instances.empty() ? cast<query, false>(scene, ray) : cast<query>(scene, ray);
}

}  // namespace twinray::kernel
