#pragma once

#include "base/math/span.h"
#include "render/kernel/bsdf/fresnel.h"
#include "render/kernel/bsdf/microfacet.h"
#include "render/kernel/bsdf/sheen.h"

// Tables of directional albedo: the fraction of the light that each rough lobe scatters. The rest is the multiple
// scattering between microfacets, which the lobes leave out. With the tables a material can restore that energy
// (Turquin, "Practical Multiple Scattering Compensation for Microfacet Models", 2019), and can give a lower layer
// exactly what an upper one lets through. render/tables/ computes the numbers during the build.

namespace twinray::kernel {

/// Pairs of numbers on a regular grid over the unit cube, with the last axis varying fastest. There is one such grid
/// for each Distribution, from the index `start` on.
template <uint32_t start, uint32_t... sizes>
struct Grid {
  static constexpr uint32_t first = start;
  static constexpr uint32_t axes = sizeof...(sizes);
  static constexpr uint32_t size = (sizes * ...);
  static constexpr uint32_t end = start + 2 * size;

  /// Interpolates linearly along every axis.
  TWINRAY_HD static Vec2 at(Span<const Vec2> table, Distribution distribution, const float (&point)[axes]) {
    return along<sizes...>(table, start + static_cast<uint32_t>(distribution) * size, point);
  }

 private:
  template <uint32_t count, uint32_t... later>
  TWINRAY_HD static Vec2 along(Span<const Vec2> table, uint32_t index, const float* point) {
    constexpr uint32_t stride = (later * ... * 1);
    const float position = clamp(*point, 0.0f, 1.0f) * (count - 1);
    const uint32_t cell = min(static_cast<uint32_t>(position), count - 2);
    const auto slice = [&](uint32_t number) {
      if constexpr (sizeof...(later) == 0) {
        return table[index + number];
      } else {
        return along<later...>(table, index + number * stride, point + 1);
      }
    };
    return interpolate(slice(cell), slice(cell + 1), position - static_cast<float>(cell));
  }
};

/// The directional albedo of a microfacet reflection lobe whose Fresnel reflectance is 1.
struct GlossAlbedo {
  float total = 1;
  float grazing = 0;  ///< The same integral, weighted by Schlick::weight().

  /// The directional albedo with a Schlick Fresnel term.
  TWINRAY_HD Rgb under(const Schlick& fresnel) const {
    return multiply_add(fresnel.head_on, total - grazing, fresnel.grazing * grazing);
  }

  /// The factor that compensates for multiple scattering between microfacets of this average reflectance.
  TWINRAY_HD Rgb gain(Rgb reflectance) const { return 1.0f / (1.0f - reflectance * (1 - total)); }
};

/// The directional albedos of the two lobes of a dielectric.
struct GlassAlbedo {
  float reflected, transmitted;

  TWINRAY_HD float total() const { return reflected + transmitted; }
};

/// Cosine-weighted means over the hemisphere, for a coat whose eta is above 1.
struct CoatMeans {
  float entering;  ///< The mean of transmitted / total() of GlassAlbedo, for light from outside.
  float returned;  ///< The mean reflectance for light from inside.
};

/// Looks up the albedo tables. On their axes, "viewer" is the square root of the cosine of the view direction,
/// "roughness" is the square root of alpha, and "eta" is eta_axis().
class Albedos {
 public:
  using Gloss = Grid<0, 48, 48>;  ///< Roughness, viewer.
  /// Anisotropic gloss: roughness along X and Y, the viewer's azimuth, viewer.
  using AnisotropicGloss = Grid<Gloss::end, 16, 16, 5, 16>;
  using Glass = Grid<AnisotropicGloss::end, 33, 24, 32>;  ///< Eta, roughness, viewer.
  using Coat = Grid<Glass::end, 33, 24>;                  ///< Eta, roughness.
  /// Roughness, viewer. The first grid holds the albedo in X, and the second the stretch and the shift of a SheenWarp.
  using Sheen = Grid<Coat::end, 48, 48>;
  static constexpr uint32_t size = Sheen::end;

  /// The end of the eta axis: the square root of |eta - 1| / (eta + 1) for an eta of 8.
  static constexpr float largest_contrast = 0.8819171f;

  TWINRAY_HD explicit Albedos(Span<const Vec2> table) : table_(table) {}

  TWINRAY_HD GlossAlbedo gloss(const Microfacets& facets, Vec3 to_viewer) const {
    if (facets.is_smooth()) return {1, Schlick::weight(to_viewer.z)};
    const Vec2 albedo = rough_gloss(table_, facets, to_viewer);
    return {albedo.x, albedo.y};
  }

  /// Anisotropic glass is taken to be isotropic glass of a roughness between its two.
  TWINRAY_HD GlassAlbedo glass(const Microfacets& facets, float eta, float cosine) const {
    if (facets.is_smooth()) {
      const float reflectance = Fresnel(cosine, eta).reflectance;
      return {reflectance, 1 - reflectance};
    }
    const Vec2 albedo = rough_glass(table_, facets, eta, cosine);
    return {albedo.x, albedo.y};
  }

  TWINRAY_HD CoatMeans coat(const Microfacets& facets, float eta) const {
    const Vec2 means = Coat::at(table_, facets.distribution, {eta_axis(eta), mean_roughness(facets)});
    return {means.x, means.y};
  }

  TWINRAY_HD float sheen(float roughness, float cosine) const {
    return Sheen::at(table_, Distribution::ggx, {roughness, sqrt(cosine)}).x;
  }

  TWINRAY_HD SheenWarp sheen_warp(float roughness, Vec3 to_viewer) const {
    const Vec2 fit = Sheen::at(table_, Distribution::beckmann, {roughness, sqrt(to_viewer.z)});
    return {fit.x, Vec2(normalize_or({Vec2(to_viewer), 0}, Vec3(0))) * fit.y};
  }

 private:
  /// Maps eta to [0, 1]. An eta of 1 is in the middle, where the grid is finest.
  TWINRAY_HD static float eta_axis(float eta) {
    return fma(sqrt(abs(eta - 1) / (eta + 1)), (eta < 1 ? -0.5f : 0.5f) / largest_contrast, 0.5f);
  }

  TWINRAY_HD static float mean_roughness(const Microfacets& facets) {
    return sqrt((facets.alpha.x + facets.alpha.y) / 2);
  }

  TWINRAY_HD_SHARED static Vec2 rough_gloss(Span<const Vec2> table, Microfacets facets, Vec3 to_viewer) {
    const float viewer = sqrt(to_viewer.z);
    if (facets.alpha.x == facets.alpha.y) return Gloss::at(table, facets.distribution, {sqrt(facets.alpha.x), viewer});
    const float quarter_turns = portable::atan2(abs(to_viewer.y), abs(to_viewer.x)) * (2 * inv_pi);
    return AnisotropicGloss::at(table, facets.distribution,
                                {sqrt(facets.alpha.x), sqrt(facets.alpha.y), quarter_turns, viewer});
  }

  TWINRAY_HD_SHARED static Vec2 rough_glass(Span<const Vec2> table, Microfacets facets, float eta, float cosine) {
    return Glass::at(table, facets.distribution, {eta_axis(eta), mean_roughness(facets), sqrt(cosine)});
  }

  Span<const Vec2> table_;
};

}  // namespace twinray::kernel
