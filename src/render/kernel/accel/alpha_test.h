#pragma once

#include "render/kernel/accel/cast.h"
#include "render/kernel/cameras/camera.h"
#include "render/kernel/textures/look_up.h"

namespace twinray::kernel {

/// The probability that a ray hits a surface instead of passing through it, given the material's opacity at that point.
TWINRAY_HD float coverage(const Material& material, float opacity) {
  opacity = min(opacity, 1.0f);
  if (material.opacity_cutoff == 0) return opacity;
  return opacity >= material.opacity_cutoff ? 1 : 0;
}

TWINRAY_HD float opacity_at(const SceneView& scene, const Material& material, const SurfacePoint& point) {
  return coverage(material, value_at(scene, material.opacity, point));
}

// The lowest two bits of an alpha test's key give the type of its ray, and the others hash the ray's identity.
TWINRAY_HD bool is_from_camera(uint32_t key) { return (key & 1) != 0; }
TWINRAY_HD bool is_shadow_ray(uint32_t key) { return (key & 3) == 2; }

/// The key of a camera ray whose alpha test is not random: it hits every surface whose opacity is at least 0.5.
inline constexpr uint32_t deterministic_key = ~0U;
/// The key of such a ray that is not the camera's.
inline constexpr uint32_t deterministic_probe_key = deterministic_key - 3;

/// The random number that the stochastic alpha test compares with the opacity. It does not depend on the BVH.
TWINRAY_HD float random_for_hit(const SceneView& scene, const Hit& hit, uint32_t key) {
  if (key >= deterministic_probe_key) return 0.5f - 0x1p-25f;
  const uint32_t bits = mix_bits(key ^ bit_cast<uint32_t>(hit.t)) + scene.objects[scene.object_of(hit)].id;
  return Draw::to_unit(mix_bits(mix_bits(bits) + scene.primitive_of(hit)));
}

/// Whether the centre of the camera's lens is in front of the surface.
template <typename TimePolicy>
TWINRAY_HD_SHARED bool faces_camera(const SceneView& scene, Hit hit, Vec3 coordinates, TimePolicy time) {
  const Camera& camera = camera_at(scene, time);
  const Object& object = object_at(scene, scene.object_of(hit), time);
  if (is_compiled(KernelFeatures::curves) && object.is(Object::curves)) return true;
  Vec3 point = object.space.point_to_world(coordinates);
  Vec3 normal = object.space.normal_to_world(
      AnalyticShapes::dispatch(object.shape(), [&](auto kind) { return kind.normal(coordinates); }));
  if (hit.triangle != none) {
    const Triangle triangle = triangle_in_world<TimePolicy::moves ? KernelFeatures::motion : KernelFeatures::basic>(
        scene, object, hit.triangle);
    point = triangle.a;
    normal = object.is(Object::mirrored) ? -triangle.area_normal() : triangle.area_normal();
  }
  return dot(normal, direction_to(camera, point)) <= 0;
}

TWINRAY_HD float opacity_of_hit(const SceneView& scene, const Hit& hit, Vec3 coordinates) {
  const SurfacePoint point{scene.object_of(hit), scene.primitive_of(hit),
                           hit.triangle == none ? coordinates : coordinates / sum(coordinates)};
  return opacity_at(scene, material_of(scene, hit), point);
}

/// Whether the ray with this key hits a surface that is not opaque.
TWINRAY_HD_SHARED bool passes_alpha_test(const SceneView& scene, Hit hit, Vec3 coordinates, uint32_t key) {
  return random_for_hit(scene, hit, key) < opacity_of_hit(scene, hit, coordinates);
}

/// Whether an emitting shape is one of the lights that the background was photographed under. One that the camera
/// sees is being added to the picture, and so adds its light to the catchers.
TWINRAY_HD bool is_background_light(bool shows_background, bool is_hidden_from_camera, const Material& material) {
  return material.is_light() &&
         (shows_background || is_hidden_from_camera || material.is(Material::hidden_from_camera));
}

TWINRAY_HD bool lights_reference_pass(const SceneView& scene, const Object& object) {
  const Material& material = scene.materials[object.material];
  return scene.has_only_emitters
             ? material.is_light()
             : is_background_light(object.shows_background(), object.is(Object::hidden_from_camera), material);
}

/// Whether an object's flags let the ray with this key hit it. In the reference pass, an emitter is hit only for its
/// light.
TWINRAY_HD bool is_seen_by(const SceneView& scene, const Object& object, uint32_t key) {
  if (scene.is_reference_pass && !object.is(Object::shadow_catcher) &&
      (is_shadow_ray(key) || !lights_reference_pass(scene, object)))
    return false;
  return !(is_from_camera(key) && object.is(Object::hidden_from_camera)) &&
         !(is_shadow_ray(key) && object.is(Object::casts_no_shadow));
}

/// The hit filter that is correct for every scene. It applies back-face culling, visibility to the camera, and the
/// stochastic alpha test.
template <typename TimePolicy = StaticTime>
struct AlphaTest {
  static constexpr KernelFeatures features = KernelFeatures::all;

  uint32_t key;  ///< From alpha_test_for().
  TimePolicy time;

  TWINRAY_HD bool operator()(const SceneView& scene, const Hit& hit, Contact contact) const {
    return is_visible(scene, hit, contact) &&
           (!material_of(scene, hit).is(Material::cut_out) || passes_alpha_test(scene, hit, contact.coordinates, key));
  }

  /// Whether the ray would hit the surface if that were opaque.
  TWINRAY_HD bool is_visible(const SceneView& scene, const Hit& hit, Contact contact) const {
    const Object& object = scene.objects[scene.object_of(hit)];
    const Material& material = scene.materials[object.material];
    if (scene.has_hidden_objects && !is_seen_by(scene, object, key)) return false;
    if (object.is(Object::doubled)) {
      const bool is_wound_backwards = object.is(Object::in_world_space) && object.is(Object::mirrored);
      if (contact.is_from_behind != is_wound_backwards) return false;
    }
    if (!is_from_camera(key) && material.is(Material::camera_only)) return false;
    return !is_from_camera(key) || !material.is(Material::culled) ||
           (!material.is(Material::hidden_from_camera) && faces_camera(scene, hit, contact.coordinates, time));
  }
};

/// The hit filter for scenes in which only constant opacities let rays pass. It is faster than AlphaTest on the GPU,
/// where a traversal loop without function calls keeps its state in registers.
struct ConstantAlphaTest {
  static constexpr KernelFeatures features = KernelFeatures::basic;
  uint32_t key;
  StaticTime time;

  TWINRAY_HD bool operator()(const SceneView& scene, const Hit& hit, Contact /*contact*/) const {
    const Material& material = material_of(scene, hit);
    return !material.is(Material::cut_out) ||
           random_for_hit(scene, hit, key) < coverage(material, material.opacity.value);
  }
};

TWINRAY_HD HitFilterKind filter_for(const SceneView& scene, bool is_camera_ray) {
  return is_camera_ray ? scene.camera_ray_filter : scene.other_ray_filter;
}

/// Casts a ray with the cheapest traversal that the scene allows.
template <Query query, KernelFeatures features>
TWINRAY_HD Hit cast_with(const SceneView& scene, const Ray& ray, AlphaTest<TimePolicyFor<features>> alpha_test) {
  if constexpr (has(features, KernelFeatures::motion)) {
    return cast<query>(scene, ray, alpha_test);
  } else {
    const auto cast_through = [&](auto filter) {
      return scene.instances.empty() ? cast<query, false>(scene, ray, filter) : cast<query>(scene, ray, filter);
    };
    if constexpr (has(features, KernelFeatures::alpha_test)) {
      if (filter_for(scene, is_from_camera(alpha_test.key)) != HitFilterKind::accept_all)
        return cast_through(alpha_test);
    }
    return cast_through(AcceptAll<KernelFeatures::basic>{});
  }
}

}  // namespace twinray::kernel
