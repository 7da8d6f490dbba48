#pragma once

#include "render/kernel/bsdf/combinators.h"
#include "render/kernel/bsdf/conductor.h"
#include "render/kernel/bsdf/glass.h"
#include "render/kernel/bsdf/plastic.h"
#include "render/kernel/sampling/sampler.h"

namespace twinray::kernel {

/// The light that enters a clear coat, bounces between that and a metal, and comes out again. As in pbrt-v4, its value
/// is an unbiased estimate from a random walk between the layers (Guo, Hašan and Zhao, "Position-Free Monte Carlo
/// Simulation for Arbitrary Layered BSDFs", 2018). The walk's random numbers are a hash of the point and the two
/// directions. Directions are sampled by such a walk too. Its pdf is unknown, and that of a lobe of about the same
/// shape stands in for it: it serves only for MIS weights, which need only add up to 1.
struct MetalUnderCoat {
  Vec3 to_viewer;
  Microfacets coat, metal;
  Conductor::Reflectance reflectance;  ///< Relative to the coat.
  float ior;
  float depth;
  uint32_t most_bounces;
  float albedo;  ///< An estimate, used only to choose among lobes.
  uint32_t seed;

  TWINRAY_HD float importance() const { return albedo; }

  /// If both layers are smooth, all of the light leaves in the mirror direction.
  TWINRAY_HD_SHARED SpecularParts specular() const {
    if (!is_smooth()) return {};
    const Fresnel entry(to_viewer.z, ior);
    const Rgb one_bounce = reflectance(entry.transmitted_cosine) * square(transmittance(entry.transmitted_cosine));
    const Rgb series = each_channel(one_bounce * entry.reflectance, [&](float ratio) {
      return Plastic::partial_sum_fraction(static_cast<float>(most_bounces), ratio) / max(1 - ratio, 1e-6f);
    });
    return {one_bounce * series * square(1 - entry.reflectance)};
  }

  TWINRAY_HD_SHARED BsdfEval evaluate(Vec3 to_light) const {
    if (is_smooth() || !(to_light.z > 0)) return {};
    return {walk(to_light) * (square(ior) * to_light.z), pdf(to_light)};
  }

  /// Refraction widens the metal's highlight, and a rough coat blurs it. What the coat reflects back down comes out
  /// nearly diffuse.
  TWINRAY_HD float pdf(Vec3 to_light) const {
    if (is_smooth()) return 0;
    const float widening = min(ior * Fresnel(to_viewer.z, ior).transmitted_cosine / to_viewer.z, 2 * ior);
    const Vec2 alpha = metal.alpha * widening + coat.alpha * (0.6f * (widening - 1));
    const Microfacets facets{
        {clamp(alpha.x, Microfacets::min_alpha, 0.7f), clamp(alpha.y, Microfacets::min_alpha, 0.7f)}};
    return interpolate(Gloss<Schlick>{to_viewer, facets, {Rgb(1)}}.evaluate(to_light).pdf, to_light.z * inv_pi,
                       clamp(facets.alpha.x + facets.alpha.y, 0.02f, 0.9f));
  }

  /// Follows a ray from the viewer until it leaves the coat. `first` is for the first rough interface.
  TWINRAY_HD_SHARED BsdfSample sample_direction(Vec2 first, float choice) const {
    if (is_smooth()) return {.direction = reflect(to_viewer), .weight = specular().reflected, .pdf = infinity};
    RandomStream random(hash_of(seed, Vec3(first, choice)));
    BsdfSample down = scatter(DielectricLobe{to_viewer, coat, ior, Rgb(0), Rgb(1)}, first);
    Vec3 to_last = -down.direction;
    Rgb weight = down.weight;
    for (uint32_t bounce = 0; bounce < most_bounces && !is_zero(weight); ++bounce) {
      const BsdfSample up = scatter(Gloss<Conductor::Reflectance>{to_last, metal, reflectance},
                                    bounce == 0 && coat.is_smooth() ? first : next_point(random));
      if (is_zero(up.weight)) break;
      weight *= up.weight * (transmittance(to_last.z) * transmittance(up.direction.z));

      const Vec2 point = next_point(random);
      down = scatter(DielectricLobe{reflect(up.direction), coat, 1 / ior, Rgb(1), Rgb(1)}, point,
                     bounce == 0 ? choice : random.next());
      weight *= down.weight;
      if (down.direction.z < 0) return {-reflect(down.direction), weight, pdf(-reflect(down.direction))};
      to_last = reflect(down.direction);
      weight *= random.roulette(max_component(weight) * square(ior), 1.0f / 16);
    }
    return {};
  }

 private:
  TWINRAY_HD static Vec2 next_point(RandomStream& random) {
    const float first = random.next();
    return {first, random.next()};
  }

  TWINRAY_HD bool is_smooth() const { return coat.is_smooth() && metal.is_smooth(); }
  TWINRAY_HD float transmittance(float cosine) const { return portable::exp(-depth / max(cosine, 1e-6f)); }

  /// The factor that turns the separable masking of Microfacets into the height-correlated one, which pbrt has.
  TWINRAY_HD static float correlation(const Microfacets& facets, Vec3 from, Vec3 to) {
    if (facets.is_smooth()) return 1;
    return 1 / max(interpolate(facets.visibility(from), 1.0f, facets.visibility(to)), 1e-6f);
  }

  /// Samples one interface. The result has no weight if the light is lost.
  template <typename Lobe>
  TWINRAY_HD_SHARED static BsdfSample scatter(Lobe lobe, Vec2 random, float choice = 0.5f) {
    BsdfSample scattered = sample(lobe, random, choice);
    if (!(scattered.pdf > 0 && abs(scattered.direction.z) > 1e-6f)) return {};
    scattered.weight *= correlation(lobe.facets, lobe.to_viewer, scattered.direction);
    return scattered;
  }

  /// Estimates the BSDF, divided by ior^2. At each bounce on the metal, MIS weights two ways of reaching the light:
  /// along one refracted ray from the light, and along the walk's own next direction.
  TWINRAY_HD Rgb walk(Vec3 to_light) const {
    RandomStream random(hash_of(hash_of(seed, to_viewer), to_light));
    const DielectricLobe exit{to_light, coat, ior, Rgb(0), Rgb(1)};
    const BsdfSample from_light = scatter(exit, next_point(random));
    const Vec3 to_exit = -from_light.direction;
    const BsdfSample entry = scatter(DielectricLobe{to_viewer, coat, ior, Rgb(0), Rgb(1)}, next_point(random));

    Rgb total(0);
    Rgb weight = entry.weight;
    Vec3 to_last = -entry.direction;
    for (uint32_t bounce = 0; bounce < most_bounces && !is_zero(weight); ++bounce) {
      weight *= transmittance(to_last.z);
      const Gloss<Conductor::Reflectance> base{to_last, metal, reflectance};
      if (const auto [value, pdf] = base.evaluate(to_exit); pdf > 0) {
        total +=
            weight * value * from_light.weight *
            (correlation(metal, to_last, to_exit) * transmittance(to_exit.z) / to_exit.z / (1 + pdf / from_light.pdf));
      }

      const BsdfSample up = scatter(base, next_point(random));
      if (is_zero(up.weight)) break;
      weight *= up.weight * transmittance(up.direction.z);
      if (const auto [value, pdf] = exit.evaluate(-up.direction); pdf > 0)
        total += weight * value * (correlation(coat, to_light, up.direction) / up.direction.z / (1 + pdf / up.pdf));

      // The coat's underside is seen in a mirrored frame, in which it faces +Z too.
      const BsdfSample down =
          scatter(Gloss<Plastic::CoatReflectance>{reflect(up.direction), coat, {Rgb(1), 1 / ior}}, next_point(random));
      to_last = reflect(down.direction);
      weight *= down.weight;
      weight *= random.roulette(max_component(weight) * square(ior), 1.0f / 16);
    }
    return total;
  }
};

/// The coat's own reflection and the light from under it. Unlike in a Sum, a sample has the weight of its own lobe,
/// which has far less noise than an estimate of the value for its direction.
struct CoatAndMetal {
  Gloss<Plastic::CoatReflectance> coat;
  MetalUnderCoat metal;

  TWINRAY_HD float importance() const { return coat.importance() + metal.importance(); }
  TWINRAY_HD SpecularParts specular() const { return sum_of(coat, metal).specular(); }
  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const { return sum_of(coat, metal).evaluate(to_light); }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float choice) const {
    const float chance = coat.importance() / importance();
    const bool is_coat = choose_first(chance, choice);
    BsdfSample scattered = is_coat ? sample(coat, random, choice) : metal.sample_direction(random, choice);
    scattered.weight *= 1 / (is_coat ? chance : 1 - chance);
    if (scattered.pdf > 0 && scattered.pdf < infinity)
      scattered.pdf = interpolate(metal.pdf(scattered.direction), coat.evaluate(scattered.direction).pdf, chance);
    return scattered;
  }
};

/// A metal under a clear coat, as pbrt-v4's `coatedconductor`.
struct CoatedConductor {
  static constexpr KernelFeatures features = KernelFeatures::special_bsdfs;
  static constexpr bool is_large = true;

  TexturedValue<Rgb> color;  ///< The bare metal's reflectance at normal incidence or, if it `has_ior`, a tint.
  Rgb eta, k;
  uint32_t has_ior;
  TexturedValue<float> coat_roughness;
  float coat_ior, coat_depth;
  uint32_t base_bounces;

  void list_textures(auto list) const { list(color, coat_roughness); }

  TWINRAY_HD Rgb albedo(Rgb base_color) const { return Conductor::Reflectance{{base_color}, eta, k, has_ior != 0}(1); }

  template <typename Context>
  TWINRAY_HD CoatAndMetal at(const Context& context) const {
    const Rgb given = context.fraction(color);
    const Rgb bare = min(given, Rgb(0.9999f));
    const Conductor::Reflectance reflectance{{has_ior != 0 ? given : Rgb(1)},
                                             (has_ior != 0 ? eta : Rgb(1)) / coat_ior,
                                             (has_ior != 0 ? k : 2.0f * sqrt(bare / (1.0f - bare))) / coat_ior,
                                             true};
    const Microfacets coat =
        DielectricLobe::facets_for(coat_ior, Microfacets::of(context.fraction(coat_roughness), 0, Distribution::ggx));
    const float reflected = context.albedos().glass(coat, coat_ior, context.to_viewer.z).reflected;
    return {{context.to_viewer, coat, {Rgb(1), coat_ior}, reflected},
            {context.to_viewer, coat, context.facets(), reflectance, coat_ior, coat_depth, base_bounces,
             (1 - reflected) * max(mean(reflectance(1)), 0.01f), context.seed()}};
  }
};

}  // namespace twinray::kernel
