#pragma once

#include <variant>

#include "scene/elements/metals.h"
#include "scene/elements/texture.h"

// The ways in which a surface can scatter light. A roughness is the square root of the microfacets' alpha.

namespace twinray {

enum class MaterialId : uint32_t {};

enum class Distribution : uint8_t { ggx, beckmann };

constexpr std::array<std::string_view, 2> names_of(Distribution /*tag*/) { return {"ggx", "beckmann"}; }

/// What all rough surfaces have, besides their roughness.
struct MicrofacetParams {
  Textured<float> anisotropy{0};           ///< Raises alpha along the grain by this squared, of the way to 1.
  Textured<float> anisotropy_rotation{0};  ///< From U to the grain, counter-clockwise in an image.
  std::optional<Texture> anisotropy_map;   ///< Its red and green turn the grain further, as in glTF.
  Distribution distribution = Distribution::ggx;
  bool multiple_scattering = true;  ///< Gives back the light that bounces among the microfacets.

  /// The fields of a type that has a finish: its own, and then these.
  static constexpr auto after(auto... own) {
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

/// A matte surface.
struct Diffuse {
  static constexpr std::string_view type = "diffuse";

  Textured<Rgb> color{Rgb(0.8f)};

  static constexpr auto fields() { return std::tuple{Field{"color", &Diffuse::color, unit_interval, Quantity::color}}; }

  bool operator==(const Diffuse&) const = default;
};

/// A metal, given by its colour or by its index of refraction eta + ik.
struct Conductor : MicrofacetParams {
  static constexpr std::string_view type = "conductor";

  Textured<Rgb> color{Rgb(1)};  ///< The reflectance head-on or, with an index of refraction, a tint.
  Textured<float> roughness{0};
  Metal metal = Metal::none;
  std::optional<Rgb> eta;
  std::optional<Rgb> k;

  static constexpr auto fields() {
    return after(Field{"color", &Conductor::color, unit_interval, Quantity::color},
                 Field{"roughness", &Conductor::roughness, unit_interval}, Field{"metal", &Conductor::metal},
                 Field{"eta", &Conductor::eta, Range{0, 1000}}, Field{"k", &Conductor::k, Range{0, 1000}});
  }

  /// What `eta` and `k` leave open is the named metal's.
  std::optional<ComplexIor> ior() const {
    if (metal == Metal::none && !eta && !k) return std::nullopt;
    return ComplexIor{eta.value_or(ior_of(metal).eta), k.value_or(ior_of(metal).k)};
  }

  bool operator==(const Conductor&) const = default;
};

/// The boundary of glass or water, which lies behind the surface's front.
struct Dielectric : MicrofacetParams {
  static constexpr std::string_view type = "dielectric";

  float ior = 1.5f;
  Textured<Rgb> color{Rgb(1)};  ///< Tints the light that crosses the boundary.
  Textured<float> roughness{0};
  Textured<Rgb> specular_color{Rgb(1)};
  bool thin = false;  ///< The surface is a whole pane, with nothing inside.

  static constexpr auto fields() {
    return after(Field{"ior", &Dielectric::ior, Range{0.125, 8}},
                 Field{"color", &Dielectric::color, unit_interval, Quantity::color},
                 Field{"roughness", &Dielectric::roughness, unit_interval},
                 Field{"specular_color", &Dielectric::specular_color, unit_interval, Quantity::color},
                 Field{"thin", &Dielectric::thin});
  }

  bool operator==(const Dielectric&) const = default;
};

/// A matte base under a clear coat, as Mitsuba models it.
struct Plastic : MicrofacetParams {
  static constexpr std::string_view type = "plastic";

  Textured<Rgb> color{Rgb(0.5f)};
  Textured<float> roughness{0};
  float ior = 1.5f;
  Textured<Rgb> specular_color{Rgb(1)};
  bool nonlinear = false;     ///< Every bounce under the coat tints the light again, which deepens the colour.
  float coat_depth = 0;       ///< Its optical depth: light that crosses it head-on keeps exp(-coat_depth).
  uint32_t base_bounces = 0;  ///< If above 0, light is lost after this many bounces on the base.

  static constexpr auto fields() {
    return after(Field{"color", &Plastic::color, unit_interval, Quantity::color},
                 Field{"roughness", &Plastic::roughness, unit_interval}, Field{"ior", &Plastic::ior, Range{1, 8}},
                 Field{"specular_color", &Plastic::specular_color, unit_interval, Quantity::color},
                 Field{"nonlinear", &Plastic::nonlinear}, Field{"coat_depth", &Plastic::coat_depth, Range{0, 100}},
                 Field{"base_bounces", &Plastic::base_bounces, Range{0, 65536}});
  }

  bool operator==(const Plastic&) const = default;
};

/// glTF's material, with its extensions.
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
  std::optional<Texture> clearcoat_normal_map;
  float clearcoat_normal_strength = 1;
  Textured<Rgb> sheen{Rgb(0)};
  Textured<float> sheen_roughness{0.5f};
  Textured<float> iridescence{0};
  float film_ior = 1.3f;
  Textured<float> film_thickness{400};  ///< In nanometres. A texture runs from the next field to this value.
  float film_thickness_min = 100;

  static constexpr auto fields() {
    return after(Field{"color", &Principled::color, unit_interval, Quantity::color},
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
                 Field{"film_thickness_min", &Principled::film_thickness_min, Range{0, 10000}});
  }

  bool operator==(const Principled&) const = default;
};

/// Two other materials' scattering, emission and relief, in proportion. A part that is absent is a default Material.
struct Mix {
  static constexpr std::string_view type = "mix";

  std::optional<MaterialId> first;
  std::optional<MaterialId> second;
  Textured<float> amount{0.5f};  ///< Of the second.
  bool by_side = false;          ///< In place of the amount: the front is the first, and the back the second.

  static constexpr auto fields() {
    return std::tuple{Field{"first", &Mix::first}, Field{"second", &Mix::second},
                      Field{"amount", &Mix::amount, unit_interval}, Field{"by_side", &Mix::by_side}};
  }

  bool operator==(const Mix&) const = default;
};

using BsdfParams = std::variant<Diffuse, Conductor, Dielectric, Plastic, Principled, Mix>;

}  // namespace twinray
