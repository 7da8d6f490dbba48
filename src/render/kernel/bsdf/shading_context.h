#pragma once

#include "render/kernel/bsdf/material.h"
#include "render/kernel/textures/bump_mapping.h"

namespace twinray::kernel {

/// Calls visit(material) for a shape's material and, while that is a Mix, for one of its parts after another.
template <typename Visit>
TWINRAY_HD void descend_mixes(const SceneView& scene, const Material& whole, const SurfacePoint& point,
                              bool is_in_front, float random, Visit visit) {
  for (const Material* level = &whole;;) {
    visit(*level);
    if (!level->holds<Mix>()) return;
    const Mix& mix = level->get<Mix>();
    const float amount = clamp(value_at(scene, mix.amount, point), 0.0f, 1.0f);
    const bool is_first = level->is(Material::by_side) ? is_in_front : choose_first(1 - amount, random);
    level = &scene.materials[is_first ? mix.first : mix.second];
  }
}

/// What a material comes to at one hit. The relief is that of the innermost level that has any.
struct ResolvedMaterial {
  const Material* material;
  const Material* normal_mapped = nullptr;
  const Material* bumped = nullptr;
  uint32_t flags = 0;  ///< Those of all the levels that lead to it.

  TWINRAY_HD bool is(Material::Flag flag) const { return (flags & flag) != 0; }

  template <KernelFeatures features = KernelFeatures::all>
  TWINRAY_HD static ResolvedMaterial of(const SceneView& scene, const Material& whole, const SurfacePoint& point,
                                        bool is_in_front, float random) {
    if (!has(features, KernelFeatures::general_materials)) return {.material = &whole, .flags = whole.flags};
    ResolvedMaterial part{&whole};
    descend_mixes(scene, whole, point, is_in_front, random, [&](const Material& level) {
      part.material = &level;
      if (level.is(Material::normal_mapped)) part.normal_mapped = &level;
      if (level.is(Material::bumped)) part.bumped = &level;
      part.flags |= level.flags;
    });
    return part;
  }

  /// With the relief, on the front side.
  TWINRAY_HD Vec3 shading_normal(const SceneView& scene, const Surface& surface) const {
    Vec3 normal = surface.shading_normal;
    if (normal_mapped != nullptr) normal = mapped_normal(scene, surface, normal_mapped->normal_map);
    if (bumped == nullptr) return normal;
    TexturedValue<float> height = bumped->bump;
    if (bumped->is(Material::bump_scales))
      height.value *= length(surface.object->space.linear.transposed_times(surface.normal));
    return bumped_normal(scene, surface, normal, height);
  }
};

/// The shading normal, turned as little as is needed to keep the mirror direction above the true surface (Keller et
/// al., "The Iray Light Transport Simulation and Rendering System", 2017). All three vectors are on the viewer's side.
TWINRAY_HD Vec3 keep_reflection_above(Vec3 shading_normal, Vec3 normal, Vec3 to_viewer) {
  const Vec3 mirrored = reflect(to_viewer, shading_normal);
  const float shortfall = min(0.01f, dot(normal, to_viewer) / 2) - dot(normal, mirrored);
  if (!(shortfall > 0)) return shading_normal;
  return normalize_or(to_viewer + normalize_or(multiply_add(normal, shortfall, mirrored), normal), normal);
}

/// A material at a point of a surface, as seen from one direction: all that it needs to make its BSDF. Without
/// KernelFeatures::general_materials there are no textures, and nothing is rough.
template <KernelFeatures compiled>
class ShadingContext {
  static constexpr bool is_general = has(compiled, KernelFeatures::general_materials);

 public:
  static constexpr KernelFeatures features = compiled;

  bool is_in_front;
  Vec3 normal;  ///< The true one, in the world and on the viewer's side.
  Frame frame;
  Vec3 to_viewer;  ///< In the frame, and above its horizon.

  TWINRAY_HD ShadingContext(const SceneView& scene, const Surface& surface, const ResolvedMaterial& part,
                            Vec3 ray_direction, float outside_ior)
      : is_in_front(dot(ray_direction, surface.normal) < 0),
        normal(is_in_front ? surface.normal : -surface.normal),
        frame(frame_at(scene, surface, part, -ray_direction)),
        to_viewer(above_horizon(frame.to_local(-ray_direction))),
        scene_(scene),
        surface_(surface),
        material_(*part.material),
        outside_ior_(outside_ior) {}

  TWINRAY_HD static Vec3 above_horizon(Vec3 direction) { return {Vec2(direction), max(direction.z, 1e-6f)}; }

  template <typename Value>
  TWINRAY_HD Value value(TexturedValue<Value> slot) const {
    return is_general ? value_at(scene_, slot, surface_.point) : slot.value;
  }

  /// From 0 to 1, which a texture of floats need not be.
  TWINRAY_HD float fraction(TexturedValue<float> slot) const {
    return is_general ? min(value(slot), 1.0f) : slot.value;
  }
  TWINRAY_HD Rgb fraction(TexturedValue<Rgb> slot) const { return is_general ? min(value(slot), Rgb(1)) : slot.value; }

  TWINRAY_HD Microfacets facets() const {
    if (!is_general) return {};
    const MicrofacetParams& finish = material_.finish;
    return Microfacets::of(fraction(finish.roughness), fraction(finish.anisotropy), finish.distribution);
  }

  TWINRAY_HD bool compensates() const { return material_.is(Material::compensated); }
  TWINRAY_HD Albedos albedos() const { return Albedos(scene_.albedos); }

  /// For a solid with this index of refraction: the index on the far side over that on the viewer's.
  TWINRAY_HD float eta_across(float ior) const { return is_in_front ? ior / outside_ior_ : outside_ior_ / ior; }

  /// In the frame: the normal of a layer that has a normal map of its own, or none.
  TWINRAY_HD Vec3 normal_for(NormalMap map) const {
    const Vec3 own = mapped_normal(scene_, surface_, map) * (is_in_front ? 1.0f : -1.0f);
    return frame.to_local(keep_reflection_above(own, normal, frame.to_world(to_viewer)));
  }

 private:
  TWINRAY_HD Frame frame_at(const SceneView& scene, const Surface& surface, const ResolvedMaterial& part,
                            Vec3 to_viewer_in_world) const {
    const Material& material = *part.material;
    Vec3 up = part.shading_normal(scene, surface);
    if (!is_in_front) up = -up;
    if (has(features, KernelFeatures::clipped_bump) && part.is(Material::relief_clipped)) {
      if (dot(up, to_viewer_in_world) <= 0) up = reflect(up, surface.shading_normal);
    } else if (!material.holds<Diffuse>()) {
      up = keep_reflection_above(up, normal, to_viewer_in_world);
    }
    if (!is_general || !material.is(Material::anisotropic)) return Frame(up);
    return {up, normalize_or(across(grain_at(scene, surface, material.finish), up), Frame(up).x())};
  }

  /// The direction along which an anisotropic finish is roughest.
  TWINRAY_HD static Vec3 grain_at(const SceneView& scene, const Surface& surface, const MicrofacetParams& finish) {
    Vec2 way = on_circle(1, value_at(scene, finish.turns, surface.point));
    if (finish.direction_texture != none) {
      const Vec2 mapped = Vec2(look_up(scene, finish.direction_texture, surface.point)) * 2.0f - 1.0f;
      way = mapped * way.x + Vec2(-mapped.y, mapped.x) * way.y;
    }
    const Tangents tangents = tangents_at(scene, surface, false);
    return tangents.right * way.x + tangents.up * way.y;
  }

  const SceneView& scene_;
  Surface surface_;
  const Material& material_;
  float outside_ior_;
};

}  // namespace twinray::kernel
