#pragma once

#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

enum class Distribution : uint32_t { ggx, beckmann };

/// The tiny mirrors of a rough surface (Walter et al., "Microfacet Models for Refraction through Rough Surfaces",
/// 2007). Masking and shadowing are taken to be independent.
struct Microfacets {
  /// Below this alpha a surface is a mirror.
  static constexpr float finest = 1e-4f;

  Vec2 alpha{0};  ///< Along X and Y: both zero, or neither below `finest`.
  Distribution distribution = Distribution::ggx;

  /// Alpha is the square of the roughness, and anisotropy raises it along X, as in glTF.
  TWINRAY_HD static Microfacets of(float roughness, float anisotropy, Distribution distribution) {
    const float alpha_y = square(roughness);
    const float alpha_x = interpolate(alpha_y, 1.0f, square(anisotropy));
    return {alpha_x < finest ? Vec2(0) : Vec2(alpha_x, max(alpha_y, finest)), distribution};
  }

  TWINRAY_HD bool is_smooth() const { return alpha.x == 0; }

  /// The area of the facets with this normal, per solid angle and per area of the surface.
  TWINRAY_HD float density(Vec3 normal) const {
    const float stretched = square(normal.x / alpha.x) + square(normal.y / alpha.y);
    const float cosine_squared = square(normal.z);
    const float scale = inv_pi / (alpha.x * alpha.y);
    if (distribution == Distribution::ggx) return scale / square(stretched + cosine_squared);
    return cosine_squared > 0x1p-20f ? scale * portable::exp(-stretched / cosine_squared) / square(cosine_squared) : 0;
  }

  /// The fraction of the facets that face a direction which are not hidden from it.
  TWINRAY_HD float visibility(Vec3 direction) const {
    const float spread_squared = square(direction.x * alpha.x) + square(direction.y * alpha.y);
    const float cosine = abs(direction.z);
    if (distribution == Distribution::ggx) return 2 * cosine / (cosine + sqrt(fma(cosine, cosine, spread_squared)));
    const float a = cosine / sqrt(spread_squared);
    return a < 1.6f ? min(a * fma(2.181f, a, 3.535f) / fma(a, fma(2.577f, a, 2.276f), 1.0f), 1.0f) : 1;
  }

  /// GGX gives only the normals that the viewer sees (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical
  /// Caps", 2023). Beckmann's tails are so short that sampling all of them keeps the weights small too.
  TWINRAY_HD Vec3 sample_normal(Vec3 to_viewer, Vec2 random) const {
    if (distribution == Distribution::beckmann) {
      return normalize({alpha * on_circle(safe_sqrt(-portable::log(1 - random.x)), random.y), 1});
    }
    const Vec3 viewer = normalize({alpha * Vec2(to_viewer), to_viewer.z});
    const Vec3 halfway = viewer + Cone{1 + viewer.z}.sample(random);
    return normalize_or({alpha * Vec2(halfway), max(halfway.z, 0.0f)}, {0, 0, 1});
  }

  /// What a sample of a normal, which must face the viewer, is worth.
  struct Share {
    float seen;  ///< The density of the facets that the viewer sees, by their projected area.
    float pdf;   ///< That of sample_normal().
  };

  TWINRAY_HD Share share_of(Vec3 normal, Vec3 to_viewer) const {
    const float facets = density(normal);
    const float seen = facets * visibility(to_viewer) * dot(normal, to_viewer) / to_viewer.z;
    return {seen, distribution == Distribution::ggx ? seen : facets * normal.z};
  }
};

}  // namespace twinray::kernel
