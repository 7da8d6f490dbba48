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

  /// If the coat and a metal are smooth, the light that does not collide leaves in the mirror direction.
  TWINRAY_HD_SHARED SpecularParts specular() const {
    if (!is_between_mirrors()) return {};
    const Fresnel entry(to_viewer.z, ior);
    const Rgb one_bounce =
        reflectance(entry.transmitted_cosine) * Slab::transmittance(2 * slab.depth, entry.transmitted_cosine);
    const Rgb series = each_channel(one_bounce * entry.reflectance, [&](float ratio) {
      return Plastic::partial_sum_fraction(static_cast<float>(most_events) / 2, ratio) / max(1 - ratio, 1e-6f);
    });
    return {one_bounce * series * square(1 - entry.reflectance)};
  }

  /// With `as_pbrt`, the estimate has the bias of pbrt's; see walk().
  TWINRAY_HD_SHARED BsdfEval evaluate(Vec3 to_light, bool as_pbrt = false) const {
    if (is_specular() || !(to_light.z > 0)) return {};
    return {walk(to_light, as_pbrt) * (square(ior) * to_light.z), pdf(to_light)};
  }

  /// Refraction widens a metal's highlight, and a rough coat blurs it. What the coat reflects back down comes out
  /// nearly diffuse, as does all that the slab scatters.
  TWINRAY_HD float pdf(Vec3 to_light) const {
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
  TWINRAY_HD Rgb connect(bool is_collision, Vec3 direction, float height, const BsdfSample& from_light,
                         bool as_pbrt) const {
    if (!(from_light.pdf > 0)) return Rgb(0);
    const Vec3 to_exit = -from_light.direction;
    const auto [value, pdf] = evaluate_at(is_collision, direction, to_exit);
    const float ratio = pdf / from_light.pdf;
    return value * from_light.weight *
           (Slab::transmittance(slab.depth - height, to_exit.z) / to_exit.z / (1 + (as_pbrt ? square(ratio) : ratio)));
  }

  /// What the walk's next ray finds of the light through a rough coat, with its MIS weight.
  TWINRAY_HD Rgb leave(const BsdfSample& onward, float height, const DielectricLobe& exit, bool as_pbrt) const {
    const Vec3 direction = onward.direction;
    const Vec3 to_light = exit.to_viewer;
    const auto [value, pdf] = exit.evaluate(-direction);
    if (!(pdf > 0)) return Rgb(0);
    float ratio = pdf / onward.pdf;
    if (as_pbrt) {
      // pbrt takes the pdf of the same refraction in the other direction, from the slab to the light.
      ratio = square(ratio * coat.visibility(direction) * to_light.z /
                     max(coat.visibility(to_light) * direction.z * square(ior), 1e-12f));
    }
    return value * (height_correlation(coat, to_light, direction) *
                    Slab::transmittance(slab.depth - height, direction.z) / direction.z / (1 + ratio));
  }

  /// What a collision scatters of the light that has not collided before. It follows the light's ray through up to
  /// this many crossings of the slab, since a walk from the collision seldom finds the light by way of a shiny metal.
  TWINRAY_HD Rgb gather(Vec3 direction, float height, const BsdfSample& from_light, uint32_t crossings,
                        RandomStream& random) const {
    Rgb total(0);
    Vec3 travel = from_light.direction;
    for (Rgb weight = from_light.weight; crossings > 0 && !is_zero(weight); --crossings) {
      const float cosine = abs(travel.z);
      total += weight * slab.evaluate(direction, -travel).value *
               (Slab::transmittance(travel.z < 0 ? slab.depth - height : height, cosine) / cosine);
      weight *= Slab::transmittance(slab.depth, cosine);
      reflect_at_face(travel, weight, random);
    }
    return total;
  }

  /// Estimates the BSDF, divided by ior^2. At each collision and each bounce on the base, MIS weights two ways of
  /// reaching the light: along one refracted ray from the light, and along the walk's own next direction. Over a metal,
  /// gather() finds all the light that collides.
  ///
  /// pbrt's LayeredBxDF::f() differs in three ways, which `as_pbrt` follows. Its two MIS weights add up to more than 1.
  /// It allows one more event. And between two smooth faces it misses the light that the metal mirrors to a collision.
  TWINRAY_HD Rgb walk(Vec3 to_light, bool as_pbrt) const {
    const uint32_t last_event = as_pbrt ? most_events : most_events - 1;
    const bool gathers = is_metal && (!as_pbrt || (coat.is_smooth() && !metal.is_smooth()));
    RandomStream random(hash_of(hash_of(seed, to_viewer), to_light));
    const DielectricLobe exit = entrance_from(to_light);
    const BsdfSample from_light = sample_interface(exit, next_point(random));
    const BsdfSample entry = sample_interface(entrance_from(to_viewer), next_point(random));

    Rgb total(0);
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
        total += weight * gather(direction, height, from_light, last_event + 1 - event, random);
        connects = false;
      }
      if (connects) total += weight * connect(is_collision, direction, height, from_light, as_pbrt);

      const BsdfSample onward = sample_at(is_collision, direction, next_point(random));
      direction = onward.direction;
      weight *= onward.weight;
      if (connects && direction.z > 0) total += weight * leave(onward, height, exit, as_pbrt);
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
  TWINRAY_HD Rgb diffuse(Vec3 to_light) const { return under.is_metal ? Rgb(0) : under.evaluate(to_light).value; }

  /// pbrt calls its f() only for sampled lights, so the directions in which paths go on must not have its bias.
  TWINRAY_HD BsdfEval evaluate_for_light(Vec3 to_light) const { return evaluate(to_light, has_pbrt_estimator); }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light, bool as_pbrt = false) const {
    if (!(to_light.z > 0)) return {};
    const BsdfEval reflected = coat.evaluate(to_light);
    const BsdfEval scattered = under.evaluate(to_light, as_pbrt);
    return {reflected.value * height_correlation(coat.facets, coat.to_viewer, to_light) + scattered.value,
            pdf_of(scattered.pdf, reflected.pdf)};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float choice) const {
    const float chance = coat.importance() / importance();
    const bool is_coat = choose_first(chance, choice);
    BsdfSample scattered = is_coat ? sample_interface(coat, random, choice) : under.sample_direction(random, choice);
    scattered.weight *= 1 / (is_coat ? chance : 1 - chance);
    if (scattered.pdf > 0 && scattered.pdf < infinity)
      scattered.pdf = pdf_of(under.pdf(scattered.direction), coat.evaluate(scattered.direction).pdf);
    return scattered;
  }

 private:
  /// The bias of pbrt's estimator reaches the image with light sampling's MIS weight. So the pdf follows pbrt's, which
  /// adds up a whole pdf for a rough coat and one for the base, and integrates to about 2.
  TWINRAY_HD float pdf_of(float under_pdf, float coat_pdf) const {
    const float integral = has_pbrt_estimator && !coat.facets.is_smooth() ? 2.0f : 1.0f;
    return integral * interpolate(under_pdf, coat_pdf, coat.importance() / importance());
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
  uint32_t base_bounces;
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
    return {{context.to_viewer, coat, {Rgb(1), coat_ior}, reflected},
            {context.to_viewer,
             coat,
             coat_ior,
             slab,
             is_metal(),
             own,
             reflectance,
             {given},
             2 * base_bounces,
             context.seed()},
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
