#pragma once

#include "render/kernel/bsdf/combinators.h"
#include "render/kernel/bsdf/diffuse.h"
#include "render/kernel/bsdf/glass.h"
#include "render/kernel/bsdf/gloss.h"

namespace twinray::kernel {

/// Burley's diffuse lobe, with its retro-reflection, its flattening and its sheen.
struct BurleyDiffuse {
  Vec3 to_viewer;
  Rgb color, sheen;
  float roughness, flatness;

  TWINRAY_HD float importance() const { return mean(color) + mean(sheen) / 8; }
  TWINRAY_HD Rgb diffuse(Vec3 to_light) const { return evaluate(to_light).value; }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    if (!(to_light.z > 0)) return {};
    const float halfway_cosine = min(length(to_viewer + to_light) / 2, 1.0f);
    const float viewer = Schlick::weight(to_viewer.z);
    const float light = Schlick::weight(to_light.z);
    const float retro = 2 * roughness * square(halfway_cosine);
    const float round = (1 - viewer / 2) * (1 - light / 2) + retro * (viewer + light + viewer * light * (retro - 1));
    const float rim = interpolate(1.0f, retro / 2, viewer) * interpolate(1.0f, retro / 2, light);
    const float flat = 1.25f * (rim * (1 / (to_viewer.z + to_light.z) - 0.5f) + 0.5f);
    return {
        (color * (interpolate(round, flat, flatness) * inv_pi) + sheen * Schlick::weight(halfway_cosine)) * to_light.z,
        to_light.z * inv_pi};
  }

  TWINRAY_HD static BsdfSample sample_direction(Vec2 random, float /*choice*/) {
    return BsdfSample::towards(sample_cosine_hemisphere(random));
  }
};

/// Burley's clear coat, whose normals have the GTR1 distribution. It is scaled as in Mitsuba 3, which leaves out the
/// microfacet model's division by four times the two cosines.
struct BurleyCoat {
  Vec3 to_viewer;
  float weight, alpha;

  TWINRAY_HD float importance() const { return weight / 16; }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    if (!(to_light.z > 0)) return {};
    const Vec3 normal = normalize(to_viewer + to_light);
    const float cosine = dot(normal, to_viewer);
    if (!(cosine > 0)) return {};
    const float spread = fma(normal.x, normal.x, square(normal.y)) + square(alpha * normal.z);
    const float density = (square(alpha) - 1) * inv_pi / (2 * portable::log(alpha) * spread);
    const Microfacets masking{Vec2(0.25f)};
    return {Schlick{Rgb(0.04f)}(cosine) *
                (weight / 4 * density * masking.visibility(to_viewer) * masking.visibility(to_light) * to_light.z),
            density * normal.z / (4 * cosine)};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
    const float spread = portable::exp(2 * portable::log(alpha) * (1 - random.x));
    const float sine_squared = clamp((spread - square(alpha)) / (1 - square(alpha)), 0.0f, 1.0f);
    const Vec3 direction = reflect(to_viewer, {on_circle(sqrt(sine_squared), random.y), sqrt(1 - sine_squared)});
    return direction.z > 0 ? BsdfSample::towards(direction) : BsdfSample{};
  }
};

/// Disney's principled BSDF (Burley, 2012 and 2015), as Mitsuba 3 has it. Its lobes are added up, and not layered.
struct Disney {
  static constexpr KernelFeatures features = KernelFeatures::special_bsdfs;
  static constexpr bool is_large = true;

  TexturedValue<Rgb> color;
  TexturedValue<float> roughness, anisotropy, metallic, specular_tint, sheen, sheen_tint, flatness;
  TexturedValue<float> clearcoat, clearcoat_gloss, transmission, diffuse_transmission;
  float ior;
  uint32_t is_thin;

  /// A Schlick term, plus a multiple of the exact reflectance of a dielectric.
  struct Reflectance {
    Schlick tinted;
    Rgb exact;
    float eta;

    TWINRAY_HD Rgb operator()(float cosine) const { return tinted(cosine) + exact * Fresnel(cosine, eta).reflectance; }
  };

  void list_textures(auto list) const {
    list(color, roughness, anisotropy, metallic, specular_tint, sheen, sheen_tint, flatness, clearcoat, clearcoat_gloss,
         transmission, diffuse_transmission);
  }

  template <typename Context>
  TWINRAY_HD auto at(const Context& context) const {
    const Vec3 viewer = context.to_viewer;
    const Rgb base = context.fraction(color);
    const Rgb tint = luminance(base) > 0 ? base / luminance(base) : Rgb(1);
    const float rough = context.fraction(roughness);
    const float aspect = sqrt(1 - 0.9f * context.fraction(anisotropy));
    const auto facets_for = [&](float value) {
      return Microfacets{{max(square(value) / aspect, 0.001f), max(square(value) * aspect, 0.001f)}};
    };

    const float metal = is_thin != 0 ? 0 : context.fraction(metallic);
    const float glass = (1 - metal) * context.fraction(transmission);
    const float matte = 1 - metal - glass;
    const bool is_inside = is_thin == 0 && !context.is_in_front && glass > 0;
    const float eta = is_thin != 0 || glass == 0 ? ior : context.eta_across(ior);
    const float outside = is_inside ? 0 : 1;

    const float dielectric = is_thin != 0 || is_inside ? glass : 1 - metal;
    const float tinted = dielectric * context.fraction(specular_tint) * outside;
    const Reflectance reflectance{
        Schlick{base} * Rgb(metal * outside) + Schlick{tint * head_on_reflectance(eta)} * Rgb(tinted),
        Rgb(dielectric - tinted), eta};
    const float reflected = clamp(Fresnel(viewer.z, eta).reflectance, 0.1f, 0.9f);
    const float through = is_thin != 0 ? context.fraction(diffuse_transmission) : 0;
    const float sheen_weight = context.fraction(sheen) * (is_thin != 0 ? matte * (1 - through) : 1 - metal) * outside;
    const Rgb wall = base * (is_thin != 0 ? glass : 0);
    const Rgb solid = sqrt(base) * (is_thin != 0 ? 0 : glass);

    return sum_of(Gloss<Reflectance>{viewer, facets_for(rough), reflectance,
                                     dielectric * reflected + metal * outside * max(mean(base), 0.1f)},
                  BurleyDiffuse{viewer, base * (matte * (1 - through) * outside),
                                interpolate(Rgb(1), tint, context.fraction(sheen_tint)) * sheen_weight, rough,
                                context.fraction(flatness)},
                  BurleyCoat{viewer, is_thin != 0 ? 0 : context.fraction(clearcoat) * outside,
                             interpolate(0.1f, 0.001f, context.fraction(clearcoat_gloss))},
                  DielectricLobe{viewer, DielectricLobe::facets_for(eta, facets_for(rough)), eta, Rgb(0), solid,
                                 mean(solid) * (1 - reflected), context.scales_radiance()},
                  ThroughWall<Gloss<Reflectance>>{{viewer,
                                                   facets_for(rough * (0.65f * ior - 0.35f)),
                                                   {{wall, wall}, -wall, ior},
                                                   mean(wall) * (1 - reflected)}},
                  ThroughWall<Lambert>{{base * (matte * through)}});
  }
};

}  // namespace twinray::kernel
