#pragma once

#include <variant>

#include "base/field.h"

namespace twinray {

/// Shines from its node's origin: irradiance = intensity * cosine / distance^2.
struct PointLight {
  static constexpr std::string_view type = "point";

  Rgb intensity{1};

  static constexpr auto fields() {
    return std::tuple{Field{"intensity", &PointLight::intensity, non_negative, Quantity::color}};
  }

  bool operator==(const PointLight&) const = default;
};

/// A disc of even radiance, infinitely far away.
struct SunLight {
  static constexpr std::string_view type = "sun";

  Rgb irradiance{1};         ///< On a surface that faces it.
  Vec3 direction{0, -1, 0};  ///< The way the light travels, in its node's space.
  float angle = 0;           ///< The angular diameter.

  static constexpr auto fields() {
    return std::tuple{Field{"irradiance", &SunLight::irradiance, non_negative, Quantity::color},
                      Field{"direction", &SunLight::direction},
                      Field{"angle", &SunLight::angle, Range{0, 180}, Quantity::degrees}};
  }

  std::optional<FieldProblem> find_conflict() const {
    if (is_zero(direction)) return FieldProblem{"direction", "must not be zero"};
    return std::nullopt;
  }

  bool operator==(const SunLight&) const = default;
};

/// A light with no surface. Shapes become lights through their material's emission.
using Light = std::variant<PointLight, SunLight>;

/// The radiance of rays that leave the scene.
struct Environment {
  Rgb color{0};
  float strength = 1;

  static constexpr auto fields() {
    return std::tuple{Field{"color", &Environment::color, non_negative, Quantity::color},
                      Field{"strength", &Environment::strength, non_negative}};
  }

  bool operator==(const Environment&) const = default;
};

}  // namespace twinray
