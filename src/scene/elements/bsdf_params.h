#pragma once

#include <variant>

#include "scene/elements/metals.h"
#include "scene/elements/texture.h"

// The parameters of each kind of BSDF. A roughness is the square root of the microfacet distribution's alpha.

namespace twinray {

enum class MaterialId : uint32_t {};

enum class Distribution : uint8_t { ggx, beckmann };

constexpr std::array<std::string_view, 2> names_of(Distribution /*tag*/) { return {"ggx", "beckmann"}; }

/// The parameters that all microfacet BSDFs share, apart from roughness, whose default differs among them.
struct MicrofacetParams {
  /// Raises alpha along the direction of anisotropy to lerp(alpha, 1, anisotropy^2).
  Textured<float> anisotropy{0};
  /// The angle in degrees from the U tangent to the direction of anisotropy, counter-clockwise in the texture.
  Textured<float> anisotropy_rotation{0};
  /// A texture whose red and green channels rotate the direction of anisotropy further, as in glTF.
  Boxed<Texture> anisotropy_map;
  Distribution distribution = Distribution::ggx;
  /// Whether to compensate for the energy that single scattering among microfacets loses.
  bool multiple_scattering = true;

  /// Returns the fields of a derived type: its own, followed by the microfacet fields.
  static constexpr auto with_microfacet_fields(auto... own) {
    return std::tuple{
        own...,
        Field{"anisotropy", &MicrofacetParams::anisotropy, unit_interval},
        Field{"anisotropy_rotation", &MicrofacetParams::anisotropy_rotation, Range{-360, 360}, Quantity::degrees},
        Field{"anisotropy_map", &MicrofacetParams::anisotropy_map},
        Field{"distribution", &MicrofacetParams::distribution},
        Field{"multiple_scattering", &MicrofacetParams::multiple_scattering}};
  }

  bool operator==(const MicrofacetParams&) const = default;
};

/// What lies between a coat and its base, as in pbrt's layered materials.
struct CoatMedium {
  /// The optical depth: light that crosses it at normal incidence keeps exp(-coat_depth).
  float coat_depth = 0;
  Textured<Rgb> coat_albedo{Rgb(0)};  ///< The share of what it stops that is scattered, and not absorbed.
  float coat_phase = 0;               ///< The Henyey-Greenstein parameter g.
  /// If above 0, light is lost after this many bounces on the base. Each event of a random walk counts as a half.
  float base_bounces = 0;
  /// Direct light is evaluated as by pbrt-v4's LayeredBxDF::f(), which does not conserve energy.
  bool pbrt_estimator = false;

  bool scatters() const { return coat_depth > 0 && !coat_albedo.is_always(Rgb(0)); }

  /// Returns the fields of a derived type: its own, followed by these and the microfacet fields.
  static constexpr auto with_coat_fields(auto... own) {
    return MicrofacetParams::with_microfacet_fields(
        own..., Field{"coat_depth", &CoatMedium::coat_depth, Range{0, 100}},
        Field{"coat_albedo", &CoatMedium::coat_albedo, unit_interval, Quantity::color},
        Field{"coat_phase", &CoatMedium::coat_phase, Range{-1, 1, true}},
        Field{"base_bounces", &CoatMedium::base_bounces, Range{0, 65536}},
        Field{"pbrt_estimator", &CoatMedium::pbrt_estimator});
  }

  bool operator==(const CoatMedium&) const = default;
};

/// A Lambertian surface.
struct Diffuse {
  static constexpr std::string_view type = "diffuse";

  Textured<Rgb> color{Rgb(0.8f)};

  static constexpr auto fields() { return std::tuple{Field{"color", &Diffuse::color, unit_interval, Quantity::color}}; }

  bool operator==(const Diffuse&) const = default;
};

/// A metal, given by its colour or by its index of refraction eta + ik.
struct Conductor : MicrofacetParams, CoatMedium {
  static constexpr std::string_view type = "conductor";

  /// The reflectance at normal incidence or, with an index of refraction, a tint.
  Textured<Rgb> color{Rgb(1)};
  Textured<float> roughness{0};
  Metal metal = Metal::none;
  std::optional<Rgb> eta;
  std::optional<Rgb> k;

  float coat_ior = 1;  ///< If above 1, the metal has a coat.
  Textured<float> coat_roughness{0};
  Textured<float> coat_anisotropy{0};  ///< Below 0, the coat is rougher across the direction of anisotropy.

  static constexpr auto fields() {
    return with_coat_fields(Field{"color", &Conductor::color, unit_interval, Quantity::color},
                            Field{"roughness", &Conductor::roughness, unit_interval}, Field{"metal", &Conductor::metal},
                            Field{"eta", &Conductor::eta, Range{0, 1000}}, Field{"k", &Conductor::k, Range{0, 1000}},
                            Field{"coat_ior", &Conductor::coat_ior, Range{1, 8}},
                            Field{"coat_roughness", &Conductor::coat_roughness, unit_interval},
                            Field{"coat_anisotropy", &Conductor::coat_anisotropy, Range{-1, 1}});
  }

  /// Returns the complex index of refraction, if any. An absent `eta` or `k` is taken from the named metal.
  std::optional<ComplexIor> ior() const {
    if (metal == Metal::none && !eta && !k) return std::nullopt;
    return ComplexIor{eta.value_or(ior_of(metal).eta), k.value_or(ior_of(metal).k)};
  }

  bool operator==(const Conductor&) const = default;
};

/// The boundary of a solid such as glass or water, which lies on the back side of the surface.
struct Dielectric : MicrofacetParams {
  static constexpr std::string_view type = "dielectric";

  float ior = 1.5f;
  Textured<Rgb> color{Rgb(1)};  ///< Tints the light that crosses the boundary.
  Textured<float> roughness{0};
  Textured<Rgb> specular_color{Rgb(1)};
  bool thin = false;     ///< The surface is a whole pane, with nothing inside.
  float dispersion = 0;  ///< 20 over the Abbe number.

  bool encloses_solid() const { return !thin; }

  static constexpr auto fields() {
    return with_microfacet_fields(Field{"ior", &Dielectric::ior, Range{0.125, 8}},
                                  Field{"color", &Dielectric::color, unit_interval, Quantity::color},
                                  Field{"roughness", &Dielectric::roughness, unit_interval},
                                  Field{"specular_color", &Dielectric::specular_color, unit_interval, Quantity::color},
                                  Field{"thin", &Dielectric::thin},
                                  Field{"dispersion", &Dielectric::dispersion, Range{0, 20}});
  }

  bool operator==(const Dielectric&) const = default;
};

/// A diffuse base under a clear coat, as Mitsuba models it.
struct Plastic : MicrofacetParams, CoatMedium {
  static constexpr std::string_view type = "plastic";

  Textured<Rgb> color{Rgb(0.5f)};
  Textured<float> roughness{0};
  float ior = 1.5f;
  Textured<Rgb> specular_color{Rgb(1)};
  bool nonlinear = false;    ///< Every bounce under the coat tints the light again, which deepens the colour.
  bool random_walk = false;  ///< pbrt's layered model takes the place of Mitsuba's.

  bool is_layered() const { return random_walk || pbrt_estimator || scatters(); }

  static constexpr auto fields() {
    return with_coat_fields(Field{"color", &Plastic::color, unit_interval, Quantity::color},
                            Field{"roughness", &Plastic::roughness, unit_interval},
                            Field{"ior", &Plastic::ior, Range{1, 8}},
                            Field{"specular_color", &Plastic::specular_color, unit_interval, Quantity::color},
                            Field{"nonlinear", &Plastic::nonlinear}, Field{"random_walk", &Plastic::random_walk});
  }

  bool operator==(const Plastic&) const = default;
};

/// glTF's metallic-roughness material, with its extensions.
struct Principled : MicrofacetParams {
  static constexpr std::string_view type = "principled";

  Textured<Rgb> color{Rgb(0.8f)};
  Textured<float> metallic{0};
  Textured<float> roughness{0.5f};
  float ior = 1.5f;
  Textured<float> specular{1};
  Textured<Rgb> specular_color{Rgb(1)};
  Textured<float> transmission{0};
  bool thin = false;
  Textured<float> clearcoat{0};
  Textured<float> clearcoat_roughness{0};
  Boxed<Texture> clearcoat_normal_map;
  float clearcoat_normal_strength = 1;
  Textured<Rgb> sheen{Rgb(0)};
  Textured<float> sheen_roughness{0.5f};
  Textured<float> iridescence{0};
  float film_ior = 1.3f;
  /// The thin film's thickness in nanometres. A texture runs from `film_thickness_min` to this value.
  Textured<float> film_thickness{400};
  float film_thickness_min = 100;
  float dispersion = 0;

  /// The part of the diffuse lobe that goes through the surface, as through a leaf.
  Textured<float> diffuse_transmission{0};
  Textured<Rgb> diffuse_transmission_color{Rgb(1)};

  /// The part of the rest that scatters under the surface, and the mean free path there in metres.
  Textured<float> subsurface{0};
  Rgb subsurface_radius{0.01f};

  bool encloses_solid() const { return !thin && !transmission.is_always(0); }

  static constexpr auto fields() {
    return with_microfacet_fields(
        Field{"color", &Principled::color, unit_interval, Quantity::color},
        Field{"metallic", &Principled::metallic, unit_interval},
        Field{"roughness", &Principled::roughness, unit_interval}, Field{"ior", &Principled::ior, Range{1, 8}},
        Field{"specular", &Principled::specular, unit_interval},
        Field{"specular_color", &Principled::specular_color, Range{0, 1000}, Quantity::color},
        Field{"transmission", &Principled::transmission, unit_interval}, Field{"thin", &Principled::thin},
        Field{"clearcoat", &Principled::clearcoat, unit_interval},
        Field{"clearcoat_roughness", &Principled::clearcoat_roughness, unit_interval},
        Field{"clearcoat_normal_map", &Principled::clearcoat_normal_map},
        Field{"clearcoat_normal_strength", &Principled::clearcoat_normal_strength, Range{-1000, 1000}},
        Field{"sheen", &Principled::sheen, unit_interval, Quantity::color},
        Field{"sheen_roughness", &Principled::sheen_roughness, unit_interval},
        Field{"iridescence", &Principled::iridescence, unit_interval},
        Field{"film_ior", &Principled::film_ior, Range{1, 8}},
        Field{"film_thickness", &Principled::film_thickness, Range{0, 10000}},
        Field{"film_thickness_min", &Principled::film_thickness_min, Range{0, 10000}},
        Field{"dispersion", &Principled::dispersion, Range{0, 20}},
        Field{"diffuse_transmission", &Principled::diffuse_transmission, unit_interval},
        Field{"diffuse_transmission_color", &Principled::diffuse_transmission_color, unit_interval, Quantity::color},
        Field{"subsurface", &Principled::subsurface, unit_interval},
        Field{"subsurface_radius", &Principled::subsurface_radius, Range{1e-9, 1e9}, Quantity::size});
  }

  bool operator==(const Principled&) const = default;
};

/// A fibre, by the model of Chiang et al. (2016). If it has any pigment or absorption, those replace its colour.
struct Hair {
  static constexpr std::string_view type = "hair";

  Textured<Rgb> color{Rgb(0.35f, 0.15f, 0.05f)};  ///< That of a mass of it.
  std::optional<float> eumelanin, pheomelanin;
  std::optional<Rgb> absorption;  ///< Per radius of the fibre.
  float roughness = 0.3f;         ///< Along the fibre.
  float radial_roughness = 0.3f;
  float ior = 1.55f;
  float tilt = 2;  ///< The angle of the cuticle's scales, in degrees.

  static constexpr auto fields() {
    return std::tuple{Field{"color", &Hair::color, unit_interval, Quantity::color},
                      Field{"eumelanin", &Hair::eumelanin, Range{0, 100}},
                      Field{"pheomelanin", &Hair::pheomelanin, Range{0, 100}},
                      Field{"absorption", &Hair::absorption, Range{0, 1000}, Quantity::size},
                      Field{"roughness", &Hair::roughness, unit_interval},
                      Field{"radial_roughness", &Hair::radial_roughness, unit_interval},
                      Field{"ior", &Hair::ior, Range{1.01, 8}},
                      Field{"tilt", &Hair::tilt, Range{-20, 20}, Quantity::degrees}};
  }

  bool operator==(const Hair&) const = default;
};

/// Disney's principled BSDF, as Mitsuba 3 has it in `principled` and `principledthin`.
struct Disney {
  static constexpr std::string_view type = "disney";

  Textured<Rgb> color{Rgb(0.5f)};
  Textured<float> metallic{0}, roughness{0.5f};
  float ior = 1.5f;
  Textured<float> transmission{0};
  bool thin = false;
  Textured<float> anisotropy{0}, specular_tint{0}, sheen{0}, sheen_tint{0}, flatness{0}, clearcoat{0},
      clearcoat_gloss{0};
  Textured<float> diffuse_transmission{0};  ///< Only for a thin surface.

  bool encloses_solid() const { return !thin && !transmission.is_always(0); }

  static constexpr auto fields() {
    const auto fraction = [](std::string_view name, Textured<float> Disney::* member) {
      return Field<Disney, Textured<float>>{name, member, unit_interval};
    };
    return std::tuple{Field{"color", &Disney::color, unit_interval, Quantity::color},
                      fraction("metallic", &Disney::metallic),
                      fraction("roughness", &Disney::roughness),
                      Field{"ior", &Disney::ior, Range{0.125, 8}},
                      fraction("transmission", &Disney::transmission),
                      Field{"thin", &Disney::thin},
                      fraction("anisotropy", &Disney::anisotropy),
                      fraction("specular_tint", &Disney::specular_tint),
                      fraction("sheen", &Disney::sheen),
                      fraction("sheen_tint", &Disney::sheen_tint),
                      fraction("flatness", &Disney::flatness),
                      fraction("clearcoat", &Disney::clearcoat),
                      fraction("clearcoat_gloss", &Disney::clearcoat_gloss),
                      fraction("diffuse_transmission", &Disney::diffuse_transmission)};
  }

  bool operator==(const Disney&) const = default;
};

/// A blend of two other materials' BSDFs, emission, and bump or normal maps. A part that is absent is a default
/// Material.
struct Mix {
  static constexpr std::string_view type = "mix";

  std::optional<MaterialId> first;
  std::optional<MaterialId> second;
  Textured<float> amount{0.5f};  ///< The weight of `second`.
  bool by_side = false;          ///< If true, `amount` is ignored: the front side is `first`, and the back is `second`.

  static constexpr auto fields() {
    return std::tuple{Field{"first", &Mix::first}, Field{"second", &Mix::second},
                      Field{"amount", &Mix::amount, unit_interval}, Field{"by_side", &Mix::by_side}};
  }

  bool operator==(const Mix&) const = default;
};

using BsdfParams = std::variant<Diffuse, Conductor, Dielectric, Plastic, Principled, Mix, Hair, Disney>;

}  // namespace twinray
