#pragma once

#include "render/kernel/bsdf/conductor.h"
#include "render/kernel/bsdf/glass.h"
#include "render/kernel/bsdf/plastic.h"
#include "render/kernel/sampling/henyey_greenstein.h"
#include "render/kernel/sampling/sampler.h"

// pbrt-v4's layered BSDF: a dielectric coat, a slab of a medium, and a base that is a metal or is diffuse.

namespace twinray::kernel {

/// The factor that turns the separable masking of Microfacets into the height-correlated one, which pbrt has.
TWINRAY_HD float height_correlation(const Microfacets& facets, Vec3 from, Vec3 to) {
  if (facets.is_smooth()) return 1;
  return 1 / max(interpolate(facets.visibility(from), 1.0f, facets.visibility(to)), 1e-6f);
}

/// Samples a microfacet lobe with height-correlated masking. The result has no weight if the light is lost.
template <typename Lobe>
TWINRAY_HD_SHARED BsdfSample sample_interface(Lobe lobe, Vec2 random, float choice = 0.5f) {
  BsdfSample scattered = sample(lobe, random, choice);
  if (!(scattered.pdf > 0 && abs(scattered.direction.z) > 1e-6f)) return {};
  scattered.weight *= height_correlation(lobe.facets, lobe.to_viewer, scattered.direction);
  return scattered;
}

/// The medium between the coat and the base. Heights in it are optical depths above the base.
struct Slab {
  float depth;
  Rgb albedo;
  float g;

  TWINRAY_HD bool scatters() const { return depth > 0 && !is_zero(albedo); }
  TWINRAY_HD static float transmittance(float rise, float cosine) { return portable::exp(-rise / max(cosine, 1e-6f)); }

  /// The albedo times the phase function.
  TWINRAY_HD BsdfEval evaluate(Vec3 direction, Vec3 onward) const {
    const float density = henyey_greenstein(g, Frame(direction).to_local(onward));
    return {albedo * density, density};
  }

  TWINRAY_HD BsdfSample sample(Vec3 direction, Vec2 random) const {
    const Vec3 onward = sample_henyey_greenstein(g, random);
    return {Frame(direction).to_world(onward), albedo, henyey_greenstein(g, onward)};
  }

  /// Moves a ray to a collision, and returns true, or else to the face that it points to.
  TWINRAY_HD bool advance(Vec3 direction, float& height, Rgb& weight, RandomStream& random) const {
    if (!scatters()) {
      weight *= transmittance(depth, abs(direction.z));
      height = direction.z > 0 ? depth : 0;
      return false;
    }
    const float reached = height + random.next_exponential() * direction.z;
    height = clamp(reached, 0.0f, depth);
    return reached > 0 && reached < depth;
  }
};

/// The light that enters the coat, scatters under it, and comes out again. As in pbrt-v4, its value is an unbiased
/// estimate from a random walk between the layers (Guo, Hašan and Zhao, "Position-Free Monte Carlo Simulation for
/// Arbitrary Layered BSDFs", 2018). The walk's random numbers are a hash of the point and the two directions.
/// Directions are sampled by such a walk too. Its pdf is unknown, and that of a lobe of about the same shape stands in
/// for it: it serves only for MIS weights, which need only add up to 1.
struct UnderCoat {
  Vec3 to_viewer;
  Microfacets coat;
  float ior;
  Slab slab;
  bool is_metal;
  Microfacets metal;
  Conductor::Reflectance reflectance;  ///< The metal's, relative to the coat.
  Lambert matte;                       ///< The base, if it is no metal.
  uint32_t most_events;                ///< The limit on collisions and bounces in the slab, among them the exit.
  uint32_t seed;

  /// The result of a walk towards a light.
  struct Estimate {
    Rgb value{0};
    Rgb excess{0};       ///< What pbrt's LayeredBxDF::f() adds to that.
    float base_pdf = 0;  ///< The base's pdf between the two refracted directions, of which pbrt's PDF() is made.

    TWINRAY_HD void add(Rgb light, bool is_excess) {
      value += is_excess ? Rgb(0) : light;
      excess += is_excess ? light : Rgb(0);
    }
  };

  /// If the coat and a metal are smooth, the light that does not collide leaves in the mirror direction.
  TWINRAY_HD_SHARED SpecularParts specular() const {
    if (!is_between_mirrors()) return {};
    const Fresnel entry(to_viewer.z, ior);
    const Rgb one_bounce =
        reflectance(entry.transmitted_cosine) * Slab::transmittance(2 * slab.depth, entry.transmitted_cosine);
    const Rgb series = each_channel(one_bounce * entry.reflectance, [&](float ratio) {
      return Plastic::partial_sum_fraction(static_cast<float>(most_events >> 1), ratio) / max(1 - ratio, 1e-6f);
    });
    return {one_bounce * series * square(1 - entry.reflectance)};
  }

  /// The BSDF times the cosine. The parts that are pbrt's are found only `as_pbrt`.
  TWINRAY_HD_SHARED Estimate evaluate(Vec3 to_light, bool as_pbrt) const {
    if (is_specular() || !(to_light.z > 0)) return {};
    const auto [value, excess, base_pdf] = walk(to_light, as_pbrt);
    const float scale = square(ior) * to_light.z;
    return {value * scale, max(excess, Rgb(0)) * scale, base_pdf};
  }

  /// Refraction widens a metal's highlight, and a rough coat blurs it. What the coat reflects back down comes out
  /// nearly diffuse, as does all that the slab scatters.
  TWINRAY_HD_SHARED float pdf(Vec3 to_light) const {
    if (is_specular()) return 0;
    if (!is_metal || is_between_mirrors()) return to_light.z * inv_pi;
    const float widening = min(ior * Fresnel(to_viewer.z, ior).transmitted_cosine / to_viewer.z, 2 * ior);
    const Vec2 alpha = metal.alpha * widening + coat.alpha * (0.6f * (widening - 1));
    const Microfacets facets{
        {clamp(alpha.x, Microfacets::min_alpha, 0.7f), clamp(alpha.y, Microfacets::min_alpha, 0.7f)}};
    return interpolate(Gloss<Schlick>{to_viewer, facets, {Rgb(1)}}.evaluate(to_light).pdf, to_light.z * inv_pi,
                       clamp(facets.alpha.x + facets.alpha.y + (slab.scatters() ? slab.depth : 0), 0.02f, 0.9f));
  }

  /// Follows a ray from the viewer until it leaves the coat. `first` is for the first event that needs a 2D sample.
  TWINRAY_HD_SHARED BsdfSample sample_direction(Vec2 first, float choice) const {
    if (is_specular()) return {.direction = reflect(to_viewer), .weight = specular().reflected, .pdf = infinity};
    RandomStream random(hash_of(seed, Vec3(first, choice)));
    const BsdfSample entry = sample_interface(entrance_from(to_viewer), first);
    Vec3 direction = entry.direction;
    Rgb weight = entry.weight;
    float height = slab.depth;
    bool is_delta = is_between_mirrors();
    for (uint32_t event = 0; event < most_events && !is_zero(weight); ++event) {
      const bool is_collision = slab.advance(direction, height, weight, random);
      const Vec2 point = event == 0 && coat.is_smooth() ? first : next_point(random);
      if (is_collision || direction.z < 0) {
        const BsdfSample onward = sample_at(is_collision, direction, point);
        direction = onward.direction;
        weight *= onward.weight;
        is_delta = is_delta && !is_collision;
        continue;
      }
      // The coat's underside is seen in a mirrored frame, in which it faces +Z too.
      const BsdfSample onward = sample_interface(DielectricLobe{reflect(direction), coat, 1 / ior, Rgb(1), Rgb(1)},
                                                 point, event == 1 ? choice : random.next());
      direction = -reflect(onward.direction);
      weight *= onward.weight;
      if (direction.z > 0) return {direction, weight, is_delta ? infinity : pdf(direction)};
      weight *= roulette(weight, random);
    }
    return {};
  }

 private:
  TWINRAY_HD static Vec2 next_point(RandomStream& random) {
    const float first = random.next();
    return {first, random.next()};
  }

  TWINRAY_HD float roulette(Rgb weight, RandomStream& random) const {
    return random.roulette(max_component(weight) * square(ior), 1.0f / 16);
  }

  TWINRAY_HD bool is_between_mirrors() const { return is_metal && coat.is_smooth() && metal.is_smooth(); }
  TWINRAY_HD bool is_specular() const { return is_between_mirrors() && !slab.scatters(); }
  TWINRAY_HD DielectricLobe entrance_from(Vec3 outside) const { return {outside, coat, ior, Rgb(0), Rgb(1)}; }

  /// Evaluates the phase function or the base, for a ray that arrives along `direction`.
  TWINRAY_HD BsdfEval evaluate_at(bool is_collision, Vec3 direction, Vec3 onward) const {
    if (is_collision) return slab.evaluate(direction, onward);
    if (!is_metal) return matte.evaluate(onward);
    const auto [value, pdf] = Gloss<Conductor::Reflectance>{-direction, metal, reflectance}.evaluate(onward);
    return {pdf > 0 ? value * height_correlation(metal, -direction, onward) : Rgb(0), pdf};
  }

  TWINRAY_HD_SHARED BsdfSample sample_at(bool is_collision, Vec3 direction, Vec2 random) const {
    if (is_metal && !is_collision)
      return sample_interface(Gloss<Conductor::Reflectance>{-direction, metal, reflectance}, random);
    const BsdfSample onward = is_collision ? slab.sample(direction, random) : matte.sample_direction(random, 0);
    return abs(onward.direction.z) > 1e-6f ? onward : BsdfSample{};
  }

  /// Reflects a ray at the coat's underside or at the base, whichever it points to, and plays Russian roulette.
  TWINRAY_HD void reflect_at_face(Vec3& direction, Rgb& weight, RandomStream& random) const {
    const Vec2 point = next_point(random);
    const bool is_at_coat = direction.z > 0;
    const BsdfSample onward =
        is_at_coat
            ? sample_interface(Gloss<Plastic::CoatReflectance>{reflect(direction), coat, {Rgb(1), 1 / ior}}, point)
            : sample_at(false, direction, point);
    direction = is_at_coat ? -reflect(onward.direction) : onward.direction;
    weight *= onward.weight;
    weight *= roulette(weight, random);
  }

  /// What a collision or the base sends along the light's refracted ray, with its MIS weight.
  TWINRAY_HD Rgb connect(bool is_collision, Vec3 direction, float height, const BsdfSample& from_light) const {
    if (!(from_light.pdf > 0)) return Rgb(0);
    const Vec3 to_exit = -from_light.direction;
    const auto [value, pdf] = evaluate_at(is_collision, direction, to_exit);
    return value * from_light.weight *
           (Slab::transmittance(slab.depth - height, to_exit.z) / to_exit.z / (1 + pdf / from_light.pdf));
  }

  /// By how much pbrt's two MIS weights add up to more than 1, for the walk's next ray. They follow the power
  /// heuristic, but for this ray pbrt takes the pdf of refraction from the slab to the light, in place of `light_pdf`.
  TWINRAY_HD float excess_weight(const BsdfSample& onward, Vec3 to_light, float light_pdf) const {
    const float reversed = light_pdf * coat.visibility(onward.direction) * to_light.z /
                           max(coat.visibility(to_light) * onward.direction.z * square(ior), 1e-12f);
    return mis_weight(onward.pdf, reversed) - mis_weight(onward.pdf, light_pdf);
  }

  /// What a collision scatters of the light that has not collided before. It follows the light's ray to and fro through
  /// the slab, since a walk from the collision seldom finds the light by way of a shiny metal.
  TWINRAY_HD Estimate gather(Vec3 direction, float height, const BsdfSample& from_light, uint32_t event,
                             uint32_t last_event, RandomStream& random) const {
    Estimate total;
    Vec3 travel = from_light.direction;
    for (Rgb weight = from_light.weight; event <= last_event && !is_zero(weight); ++event) {
      const float cosine = abs(travel.z);
      total.add(weight * slab.evaluate(direction, -travel).value *
                    (Slab::transmittance(travel.z < 0 ? slab.depth - height : height, cosine) / cosine),
                event == most_events);
      weight *= Slab::transmittance(slab.depth, cosine);
      reflect_at_face(travel, weight, random);
    }
    return total;
  }

  /// Estimates the BSDF, divided by ior^2. At each collision and each bounce on the base, MIS weights two ways of
  /// reaching the light: along one refracted ray from the light, and along the walk's own next direction. Over a metal,
  /// gather() finds all the light that collides.
  ///
  /// pbrt's f() has an excess for two reasons: see excess_weight(), and it does not count the exit as an event. Between
  /// two smooth faces it also misses the light that the metal mirrors to a collision, and then so does the value.
  TWINRAY_HD Estimate walk(Vec3 to_light, bool as_pbrt) const {
    const uint32_t last_event = as_pbrt ? most_events : most_events - 1;
    const bool gathers = is_metal && !(as_pbrt && is_between_mirrors());
    RandomStream random(hash_of(hash_of(seed, to_viewer), to_light));
    const DielectricLobe exit = entrance_from(to_light);
    const BsdfSample from_light = sample_interface(exit, next_point(random));
    const BsdfSample entry = sample_interface(entrance_from(to_viewer), next_point(random));

    Estimate total;
    if (as_pbrt && entry.pdf > 0 && from_light.pdf > 0)
      total.base_pdf = evaluate_at(false, entry.direction, -from_light.direction).pdf;
    Vec3 direction = entry.direction;
    Rgb weight = entry.weight;
    float height = slab.depth;
    bool connects = true;
    for (uint32_t event = 1; event <= last_event && !is_zero(weight); ++event) {
      const bool is_collision = slab.advance(direction, height, weight, random);
      if (!is_collision && direction.z > 0) {
        reflect_at_face(direction, weight, random);
        continue;
      }
      if (is_collision && gathers) {
        const Estimate gathered = gather(direction, height, from_light, event, last_event, random);
        total.value += weight * gathered.value;
        total.excess += weight * gathered.excess;
        connects = false;
      }
      if (connects) total.add(weight * connect(is_collision, direction, height, from_light), event == most_events);

      const BsdfSample onward = sample_at(is_collision, direction, next_point(random));
      direction = onward.direction;
      weight *= onward.weight;
      if (!(connects || as_pbrt) || !(direction.z > 0)) continue;
      if (const auto [value, pdf] = exit.evaluate(-direction); pdf > 0) {
        const Rgb light = weight * value *
                          (height_correlation(coat, to_light, direction) *
                           Slab::transmittance(slab.depth - height, direction.z) / direction.z);
        if (connects) total.add(light / (1 + pdf / onward.pdf), event == most_events);
        if (as_pbrt) total.excess += light * excess_weight(onward, to_light, pdf);
      }
    }
    return total;
  }
};

/// The coat's own reflection and the light from under it. Unlike in a Sum, a sample has the weight of its own lobe,
/// which has far less noise than an estimate of the value for its direction.
struct LayeredLobes {
  Gloss<Plastic::CoatReflectance> coat;
  UnderCoat under;
  float under_albedo;  ///< An estimate, used only to choose among lobes.
  bool has_pbrt_estimator;

  TWINRAY_HD float importance() const { return coat.importance() + under_albedo; }
  TWINRAY_HD SpecularParts specular() const { return {coat.specular().reflected + under.specular().reflected}; }
  TWINRAY_HD Rgb diffuse(Vec3 to_light) const {
    return under.is_metal ? Rgb(0) : under.evaluate(to_light, false).value;
  }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    if (!(to_light.z > 0)) return {};
    return combined(to_light, coat.evaluate(to_light), under.evaluate(to_light, false).value);
  }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light, BsdfEval& excess) const {
    if (!(to_light.z > 0)) return {};
    const BsdfEval reflected = coat.evaluate(to_light);
    const UnderCoat::Estimate scattered = under.evaluate(to_light, has_pbrt_estimator);
    // pbrt's PDF() adds up the pdfs of the coat and of the base, and mixes in a tenth of a uniform one.
    if (has_pbrt_estimator)
      excess = {scattered.excess, interpolate(reflected.pdf + scattered.base_pdf, inv_pi / 4, 0.1f)};
    return combined(to_light, reflected, scattered.value);
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float choice) const {
    const float chance = chance_of_coat();
    const bool is_coat = choose_first(chance, choice);
    BsdfSample scattered = is_coat ? sample_interface(coat, random, choice) : under.sample_direction(random, choice);
    scattered.weight *= 1 / (is_coat ? chance : 1 - chance);
    if (scattered.pdf > 0 && scattered.pdf < infinity)
      scattered.pdf = pdf(scattered.direction, coat.evaluate(scattered.direction));
    return scattered;
  }

 private:
  TWINRAY_HD float chance_of_coat() const { return coat.importance() / importance(); }

  TWINRAY_HD float pdf(Vec3 to_light, const BsdfEval& reflected) const {
    return interpolate(under.pdf(to_light), reflected.pdf, chance_of_coat());
  }

  TWINRAY_HD BsdfEval combined(Vec3 to_light, const BsdfEval& reflected, Rgb scattered) const {
    return {reflected.value * height_correlation(coat.facets, coat.to_viewer, to_light) + scattered,
            pdf(to_light, reflected)};
  }
};

/// pbrt-v4's `coatedconductor` and `coateddiffuse`. The material's roughness is that of a metal base or, over a diffuse
/// one, that of the coat.
struct Layered {
  static constexpr KernelFeatures features = KernelFeatures::special_bsdfs;
  static constexpr bool is_large = true;

  enum class Base : uint32_t { diffuse, metal_by_color, metal_by_ior };

  Base base;
  TexturedValue<Rgb> color;  ///< The bare base's reflectance at normal incidence or, for `metal_by_ior`, a tint.
  Rgb eta, k;
  TexturedValue<float> coat_roughness;
  TexturedValue<float> coat_anisotropy;  ///< Below 0, the coat is rougher across the material's direction.
  float coat_ior, coat_depth;
  TexturedValue<Rgb> coat_albedo;
  float coat_phase;
  uint32_t most_events;
  uint32_t has_pbrt_estimator;

  void list_textures(auto list) const { list(color, coat_roughness, coat_anisotropy, coat_albedo); }

  TWINRAY_HD bool is_metal() const { return base != Base::diffuse; }

  TWINRAY_HD Rgb albedo(Rgb base_color) const {
    return base == Base::metal_by_ior ? Conductor::Reflectance{{base_color}, eta, k, true}(1) : base_color;
  }

  template <typename Context>
  TWINRAY_HD LayeredLobes at(const Context& context) const {
    const Rgb given = context.fraction(color);
    const Rgb bare = min(given, Rgb(0.9999f));
    const bool has_ior = base == Base::metal_by_ior;
    const Conductor::Reflectance reflectance{{has_ior ? given : Rgb(1)},
                                             (has_ior ? eta : Rgb(1)) / coat_ior,
                                             (has_ior ? k : 2.0f * sqrt(bare / (1.0f - bare))) / coat_ior,
                                             true};
    const Microfacets own = context.facets();
    const Microfacets coat = DielectricLobe::facets_for(coat_ior, is_metal() ? coat_facets(context) : own);
    const Slab slab{coat_depth, context.fraction(coat_albedo), coat_phase};
    const float reflected = context.albedos().glass(coat, coat_ior, context.to_viewer.z).reflected;
    const float returned = max(mean(is_metal() ? reflectance(1) : given), slab.scatters() ? mean(slab.albedo) : 0);
    return {
        {context.to_viewer, coat, {Rgb(1), coat_ior}, reflected},
        {context.to_viewer, coat, coat_ior, slab, is_metal(), own, reflectance, {given}, most_events, context.seed()},
        max(1 - reflected, 0.01f) * max(returned, 0.01f),
        has_pbrt_estimator != 0};
  }

 private:
  template <typename Context>
  TWINRAY_HD Microfacets coat_facets(const Context& context) const {
    const float anisotropy = clamp(context.value(coat_anisotropy), -1.0f, 1.0f);
    const Vec2 alpha = Microfacets::of(context.fraction(coat_roughness), anisotropy, Distribution::ggx).alpha;
    return {anisotropy < 0 ? Vec2(alpha.y, alpha.x) : alpha};
  }
};

}  // namespace twinray::kernel
