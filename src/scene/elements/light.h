#pragma once

#include <array>
#include <variant>

#include "base/field.h"
#include "scene/common/limits.h"

namespace twinray {

/// A light at its node's origin: irradiance = intensity * cosine / distance^2.
struct PointLight {
  static constexpr std::string_view type = "point";

  Rgb intensity{1};
  std::optional<float> range;  ///< If present, the light is also scaled by 1 - (distance / range)^4, down to 0.

  static constexpr auto fields() {
    return std::tuple{Field{"intensity", &PointLight::intensity, non_negative, Quantity::color},
                      Field{"range", &PointLight::range, limits::lengths}};
  }

  bool operator==(const PointLight&) const = default;
};

/// A disc of uniform radiance, infinitely far away.
struct SunLight {
  /// A sun whose angular diameter is below this many degrees is a directional light, since floats cannot tell which
  /// directions lie in its disc.
  static constexpr float min_angle = 0.01f;
  static constexpr std::string_view type = "sun";

  Rgb irradiance{1};         ///< The irradiance on a surface that faces the sun.
  Vec3 direction{0, -1, 0};  ///< The way the light travels, in its node's space.
  float angle = 0;           ///< The angular diameter, in degrees.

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

/// How a spot light fades from its inner cone to its outer cone.
enum class Falloff : uint8_t { smooth, linear, squared };

constexpr std::array<std::string_view, 3> names_of(Falloff /*tag*/) { return {"smooth", "linear", "squared"}; }

/// A point light that shines within a cone.
struct SpotLight {
  static constexpr std::string_view type = "spot";

  Rgb intensity{1};
  Vec3 direction{0, -1, 0};  ///< The cone's axis, in its node's space.
  float angle = 45;          ///< The full angle of the outer cone, in degrees.
  float blend = 0.25f;       ///< The fraction of `angle` over which the light fades.
  Falloff falloff = Falloff::smooth;
  std::optional<float> range;  ///< Limits the light's reach, as PointLight::range does.

  static constexpr auto fields() {
    return std::tuple{Field{"intensity", &SpotLight::intensity, non_negative, Quantity::color},
                      Field{"direction", &SpotLight::direction},
                      Field{"angle", &SpotLight::angle, Range{0, 360}, Quantity::degrees},
                      Field{"blend", &SpotLight::blend, unit_interval},
                      Field{"falloff", &SpotLight::falloff},
                      Field{"range", &SpotLight::range, limits::lengths}};
  }

  std::optional<FieldProblem> find_conflict() const {
    if (is_zero(direction)) return FieldProblem{"direction", "must not be zero"};
    return std::nullopt;
  }

  bool operator==(const SpotLight&) const = default;
};

/// A light with no surface. Shapes become lights through their material's emission.
using Light = std::variant<PointLight, SunLight, SpotLight>;

}  // namespace twinray
