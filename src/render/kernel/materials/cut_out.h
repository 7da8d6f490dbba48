#pragma once

#include "render/kernel/geometry/cast.h"
#include "render/kernel/path_state.h"
#include "render/kernel/textures/look_up.h"

namespace twinray::kernel {

/// The chance that a ray meets the surface at all.
TWINRAY_HD float opacity_at(const SceneView& scene, const Material& material, const Spot& spot) {
  const float opacity = min(value_at(scene, material.opacity, spot), 1.0f);
  if (material.opacity_cutoff == 0) return opacity;
  return opacity >= material.opacity_cutoff ? 1 : 0;
}

/// Whether the centre of the camera's lens is in front of the surface.
TWINRAY_HD_SHARED bool faces_camera(const SceneView& scene, Hit hit, Vec3 coordinates) {
  const Object& object = scene.objects[scene.object_of(hit)];
  Vec3 point = object.space.point_to_world(coordinates);
  Vec3 normal = object.space.normal_to_world(object.is(Object::disk) ? Vec3(0, 1, 0) : coordinates);
  if (hit.triangle != none) {
    const Triangle triangle = triangle_in_world(scene, object, hit.triangle);
    point = triangle.a;
    normal = object.is(Object::mirrored) ? -triangle.area_normal() : triangle.area_normal();
  }
  return dot(normal, scene.camera.is_orthographic ? scene.camera.forward : point - scene.camera.position) <= 0;
}

/// The sieve for surfaces that are not opaque. Each is there for a ray or is not, by a hash that no tree affects.
struct CutOuts {
  uint32_t key;  ///< From key_of_ray().

  TWINRAY_HD bool operator()(const SceneView& scene, const Hit& hit, Vec3 coordinates) const {
    const uint32_t object = scene.object_of(hit);
    const Material& material = scene.materials[scene.objects[object].material];
    if (is_from_camera(key) && material.is(Material::culled) && !faces_camera(scene, hit, coordinates)) return false;
    if (!material.is(Material::cut_out)) return true;
    return is_there(scene, {object, scene.primitive_of(hit), coordinates}, key ^ bit_cast<uint32_t>(hit.t));
  }

 private:
  TWINRAY_HD_SHARED static bool is_there(const SceneView& scene, Spot spot, uint32_t key) {
    const Object& object = scene.objects[spot.object];
    const float random = Draw::to_unit(mix_bits(mix_bits(mix_bits(key) + object.id) + spot.primitive));
    return random < opacity_at(scene, scene.materials[object.material], spot);
  }
};

TWINRAY_HD bool needs_cut_outs(const SceneView& scene, bool is_camera_ray) {
  return scene.has_cut_outs || (is_camera_ray && scene.has_culled_faces);
}

/// Casts a ray with the simplest walk that the scene allows.
template <Query query, bool may_have_cut_outs>
TWINRAY_HD Hit cast_keyed(const SceneView& scene, const Ray& ray, uint32_t key) {
  if constexpr (may_have_cut_outs) {
    if (needs_cut_outs(scene, is_from_camera(key))) {
      return scene.instances.empty() ? cast<query, false>(scene, ray, CutOuts{key})
                                     : cast<query>(scene, ray, CutOuts{key});
    }
  }
  return scene.instances.empty() ? cast<query, false>(scene, ray) : cast<query>(scene, ray);
}

}  // namespace twinray::kernel
