#pragma once

#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

enum class Distribution : uint32_t { ggx, beckmann };

/// A microfacet distribution, GGX or Beckmann (Walter et al., "Microfacet Models for Refraction through Rough
/// Surfaces", 2007). Masking and shadowing use the separable Smith model.
struct Microfacets {
  /// Below this alpha a surface is a mirror.
  static constexpr float min_alpha = 1e-4f;

  Vec2 alpha{0};  ///< The alphas along X and Y. Either both are zero, or neither is below `min_alpha`.
  Distribution distribution = Distribution::ggx;

  /// Alpha is the square of the roughness, and anisotropy raises it along X, as in glTF.
  TWINRAY_HD static Microfacets of(float roughness, float anisotropy, Distribution distribution) {
    const float alpha_y = square(roughness);
    const float alpha_x = interpolate(alpha_y, 1.0f, square(anisotropy));
    return {alpha_x < min_alpha ? Vec2(0) : Vec2(alpha_x, max(alpha_y, min_alpha)), distribution};
  }

  TWINRAY_HD bool is_smooth() const { return alpha.x == 0; }

  /// The normal distribution function D: the area of the microfacets with this normal, per solid angle and per area of
  /// the surface.
  TWINRAY_HD float density(Vec3 normal) const {
    const float stretched = square(normal.x / alpha.x) + square(normal.y / alpha.y);
    const float cosine_squared = square(normal.z);
    const float scale = inv_pi / (alpha.x * alpha.y);
    if (distribution == Distribution::ggx) return scale / square(stretched + cosine_squared);
    return cosine_squared > 0x1p-20f ? scale * portable::exp(-stretched / cosine_squared) / square(cosine_squared) : 0;
  }

  /// The Smith masking function G1: of the microfacets that face a direction, the fraction that is visible from it.
  TWINRAY_HD float visibility(Vec3 direction) const {
    const float spread_squared = square(direction.x * alpha.x) + square(direction.y * alpha.y);
    const float cosine = abs(direction.z);
    if (distribution == Distribution::ggx) return 2 * cosine / (cosine + sqrt(fma(cosine, cosine, spread_squared)));
    const float a = cosine / sqrt(spread_squared);
    return a < 1.6f ? min(a * fma(2.181f, a, 3.535f) / fma(a, fma(2.577f, a, 2.276f), 1.0f), 1.0f) : 1;
  }

  /// Samples a microfacet normal. GGX samples the visible normals, or VNDF (Dupuy and Benyoub, "Sampling Visible GGX
  /// Normals with Spherical Caps", 2023). Beckmann samples all normals, since its tails are so short that the weights
  /// stay small anyway.
  TWINRAY_HD Vec3 sample_normal(Vec3 to_viewer, Vec2 random) const {
    if (distribution == Distribution::beckmann) {
      return normalize({alpha * on_circle(safe_sqrt(-portable::log(1 - random.x)), random.y), 1});
    }
    const Vec3 viewer = normalize({alpha * Vec2(to_viewer), to_viewer.z});
    const Vec3 halfway = viewer + Cone{1 + viewer.z}.sample(random);
    return normalize_or({alpha * Vec2(halfway), max(halfway.z, 0.0f)}, {0, 0, 1});
  }

  /// Two densities of a microfacet normal, whose ratio is the weight of a sample of it.
  struct NormalDensities {
    float visible;  ///< The distribution of visible normals (VNDF).
    float pdf;      ///< The pdf of sample_normal().
  };

  /// Evaluates both densities for a normal, which must face the viewer.
  TWINRAY_HD NormalDensities densities_of(Vec3 normal, Vec3 to_viewer) const {
    const float facets = density(normal);
    const float visible = facets * visibility(to_viewer) * dot(normal, to_viewer) / to_viewer.z;
    return {visible, distribution == Distribution::ggx ? visible : facets * normal.z};
  }
};

}  // namespace twinray::kernel
