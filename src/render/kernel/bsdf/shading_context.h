#pragma once

#include "render/kernel/bsdf/material.h"
#include "render/kernel/textures/bump_mapping.h"

namespace twinray::kernel {

/// Calls visit(material) for a shape's material and, while that is a Mix, for the component that it chooses.
template <typename Visit>
TWINRAY_HD void descend_mixes(const SceneView& scene, const Material& outermost, const SurfacePoint& point,
                              bool is_in_front, float random, Visit visit) {
  for (const Material* level = &outermost;;) {
    visit(*level);
    if (!level->holds<Mix>()) return;
    const Mix& mix = level->get<Mix>();
    const float amount = clamp(value_at(scene, mix.amount, point), 0.0f, 1.0f);
    const bool is_first = level->is(Material::by_side) ? is_in_front : choose_first(1 - amount, random);
    level = &scene.materials[is_first ? mix.first : mix.second];
  }
}

/// The material at one hit, after every Mix has chosen a component. The normal map and the bump map are each those of
/// the innermost level that has one.
struct ResolvedMaterial {
  const Material* material;
  const Material* normal_mapped = nullptr;
  const Material* bumped = nullptr;
  uint32_t flags = 0;  ///< The union of the flags of all the levels that lead to `material`.

  TWINRAY_HD bool is(Material::Flag flag) const { return (flags & flag) != 0; }

  template <KernelFeatures features = KernelFeatures::all>
  TWINRAY_HD static ResolvedMaterial of(const SceneView& scene, const Material& outermost, const SurfacePoint& point,
                                        bool is_in_front, float random) {
    // With only one return statement left, GCC builds the result in place.
    if constexpr (!has(features, KernelFeatures::general_materials))
      return {.material = &outermost, .flags = outermost.flags};
    ResolvedMaterial resolved{&outermost};
    descend_mixes(scene, outermost, point, is_in_front, random, [&](const Material& level) {
      resolved.material = &level;
      if (level.is(Material::normal_mapped)) resolved.normal_mapped = &level;
      if (level.is(Material::bumped)) resolved.bumped = &level;
      resolved.flags |= level.flags;
    });
    return resolved;
  }

  /// The shading normal after normal mapping and bump mapping, on the front side.
  TWINRAY_HD Vec3 shading_normal(const SceneView& scene, const Surface& surface) const {
    Vec3 normal = surface.shading_normal;
    if (normal_mapped != nullptr) normal = mapped_normal(scene, surface, normal_mapped->normal_map);
    if (bumped == nullptr) return normal;
    TexturedValue<float> height = bumped->bump;
    if (bumped->is(Material::bump_scales))
      height.value *= length(surface.object->space.linear.transposed_times(surface.normal));
    return bumped_normal(scene, surface, normal, height, bumped->bump_strength);
  }
};

/// The shading normal, turned as little as is needed to keep the mirror direction above the geometric surface (Keller
/// et al., "The Iray Light Transport Simulation and Rendering System", 2017). All three vectors are on the viewer's
/// side.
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
  Vec3 normal;  ///< The geometric normal, in world space and on the viewer's side.
  Frame frame;
  Vec3 to_viewer;                ///< It is in the shading frame, and above its horizon.
  float refractivity_shift = 0;  ///< For dispersion: the fraction by which `ior - 1` differs at the path's wavelength.

  TWINRAY_HD ShadingContext(const SceneView& scene, const Surface& surface, const ResolvedMaterial& resolved,
                            Vec3 ray_direction, float outside_ior)
      : is_in_front(dot(ray_direction, surface.normal) < 0),
        normal(is_in_front ? surface.normal : -surface.normal),
        frame(frame_at(scene, surface, resolved, -ray_direction)),
        to_viewer(above_horizon(frame.to_local(-ray_direction))),
        scene_(scene),
        surface_(surface),
        material_(*resolved.material),
        outside_ior_(outside_ior) {}

  TWINRAY_HD static Vec3 above_horizon(Vec3 direction) { return {Vec2(direction), max(direction.z, 1e-6f)}; }

  template <typename Value>
  TWINRAY_HD Value value(TexturedValue<Value> parameter) const {
    return is_general ? value_at(scene_, parameter, surface_.point) : parameter.value;
  }

  /// Evaluates a parameter and clamps it to at most 1, which a floating-point texture may exceed.
  TWINRAY_HD float fraction(TexturedValue<float> parameter) const {
    return is_general ? min(value(parameter), 1.0f) : parameter.value;
  }
  TWINRAY_HD Rgb fraction(TexturedValue<Rgb> parameter) const {
    return is_general ? min(value(parameter), Rgb(1)) : parameter.value;
  }

  TWINRAY_HD Microfacets facets() const {
    if (!is_general) return {};
    const MicrofacetParams& params = material_.microfacet;
    return Microfacets::of(fraction(params.roughness), fraction(params.anisotropy), params.distribution);
  }

  /// Whether the BSDF should compensate for multiple scattering between microfacets.
  TWINRAY_HD bool compensates() const { return material_.is(Material::multiple_scattering); }
  TWINRAY_HD Albedos albedos() const { return Albedos(scene_.albedos); }

  /// The relative index of refraction at a solid whose own index is `ior`: the index on the far side over that on the
  /// viewer's.
  TWINRAY_HD float eta_across(float ior) const {
    if (is_compiled(KernelFeatures::dispersion, features) && refractivity_shift != 0)
      ior = max(fma(ior - 1, refractivity_shift, ior), 0.125f);
    return is_in_front ? ior / outside_ior_ : outside_ior_ / ior;
  }

  TWINRAY_HD bool scales_radiance() const { return scene_.refraction_scales_radiance<features>(); }

  /// A hash of the point, for a BSDF whose value is a random estimate.
  TWINRAY_HD uint32_t seed() const { return hash_of(0, surface_.point.coordinates); }

  /// Whether a path could go under the surface here.
  TWINRAY_HD bool has_interior() const { return is_in_front && !surface_.object->is(Object::curves); }

  /// The normal, in the shading frame, of a layer with its own normal map. The map's texture may be `none`.
  TWINRAY_HD Vec3 normal_for(NormalMap map) const {
    const Vec3 layer_normal = mapped_normal(scene_, surface_, map) * (is_in_front ? 1.0f : -1.0f);
    return frame.to_local(keep_reflection_above(layer_normal, normal, frame.to_world(to_viewer)));
  }

 private:
  TWINRAY_HD Frame frame_at(const SceneView& scene, const Surface& surface, const ResolvedMaterial& resolved,
                            Vec3 to_viewer_in_world) const {
    const Material& material = *resolved.material;
    Vec3 up = resolved.shading_normal(scene, surface);
    if (!is_in_front) up = -up;
    if (has(features, KernelFeatures::clipped_bump) && resolved.is(Material::bump_clipped)) {
      if (dot(up, to_viewer_in_world) <= 0) up = reflect(up, surface.shading_normal);
    } else if (!material.holds<Diffuse>() && !(is_compiled(Hair::features, features) && material.holds<Hair>())) {
      up = keep_reflection_above(up, normal, to_viewer_in_world);
    }
    if (!is_general || !material.is(Material::anisotropic)) return Frame(up);
    return {up, normalize_or(across(anisotropy_direction(scene, surface, material.microfacet), up), Frame(up).x())};
  }

  /// The direction along which an anisotropic material is roughest.
  TWINRAY_HD static Vec3 anisotropy_direction(const SceneView& scene, const Surface& surface,
                                              const MicrofacetParams& params) {
    Vec2 direction = on_circle(1, value_at(scene, params.rotation_turns, surface.point));
    if (params.direction_texture != none) {
      const Vec2 mapped = Vec2(look_up(scene, params.direction_texture, surface.point)) * 2.0f - 1.0f;
      direction = mapped * direction.x + Vec2(-mapped.y, mapped.x) * direction.y;
    }
    const Tangents tangents = tangents_at(scene, surface, false);
    return tangents.right * direction.x + tangents.up * direction.y;
  }

  const SceneView& scene_;
  Surface surface_;
  const Material& material_;
  float outside_ior_;
};

/// The context for following a ray through the specular lobes of a BSDF without sampling it, as shadow rays and the
/// denoiser's guides do.
class SpecularContext : public ShadingContext<KernelFeatures::all> {
 public:
  using ShadingContext::ShadingContext;

  float smooth_below = 0;      ///< Microfacets whose alpha is below this count as smooth.
  bool always_enters = false;  ///< Whether a solid's boundary acts from both sides as it does from the front.

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): BSDFs take the context's type as a template parameter.
  TWINRAY_HD Microfacets facets() const {
    const Microfacets facets = ShadingContext::facets();
    return facets.alpha.x < smooth_below ? Microfacets{} : facets;
  }

  TWINRAY_HD float eta_across(float ior) const {
    const float eta = ShadingContext::eta_across(ior);
    return always_enters && !is_in_front ? 1 / eta : eta;
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  /// The direction of specular transmission with this relative IOR, in the shading frame.
  TWINRAY_HD Vec3 refracted(float eta) const {
    return {Vec2(to_viewer) * (-1 / eta), -Fresnel(to_viewer.z, eta).transmitted_cosine};
  }

  /// The specular parts of a material's BSDF, and an estimate of its whole albedo.
  struct Split {
    SpecularParts specular;
    float albedo;
  };

  TWINRAY_HD_SHARED Split split(const Material& material) const {
    return material.with_bsdf(*this,
                              [](const auto& bsdf) { return Split{specular_parts_of(bsdf), bsdf.importance()}; });
  }
};

}  // namespace twinray::kernel
