#pragma once

#include <array>
#include <variant>

#include "base/field.h"
#include "scene/common/limits.h"
#include "scene/elements/texture.h"

namespace twinray {

// The members that several kinds of light have:
//
//   temperature      multiplies the colour by that of a black body, at a luminance of 1
//   look_at          a point in the space of the node's parent, which takes the place of the direction
//   radius           makes the light a sphere. The node's scale does not change it
//   soft_falloff     makes it a disc of that radius instead, which faces each point that it lights
//   ies              a profile of the intensity by direction, as decode_ies() gives it
//   camera_visible   whether the camera sees a light that has a size

inline constexpr Range temperatures{800, 1e5};

/// Whether an IES profile is scaled so that its peak is 1, or multiplies the intensity by its candelas.
enum class IesUnits : uint8_t { relative, candela };

constexpr std::array<std::string_view, 2> names_of(IesUnits /*tag*/) { return {"relative", "candela"}; }

/// A light at its node's origin: irradiance = intensity * cosine / distance^2.
struct PointLight {
  static constexpr std::string_view type = "point";

  Rgb intensity{1};
  std::optional<float> range;  ///< If present, the light is also scaled by 1 - (distance / range)^4, down to 0.
  float radius = 0;
  bool soft_falloff = false;
  SharedImage ies;  ///< Its nadir is the node's -Y.
  IesUnits ies_units = IesUnits::relative;
  bool camera_visible = false;
  std::optional<float> temperature;
  bool casts_shadows = true;

  static constexpr auto fields() {
    return std::tuple{Field{"intensity", &PointLight::intensity, non_negative, Quantity::color},
                      Field{"range", &PointLight::range, limits::lengths},
                      Field{"radius", &PointLight::radius, limits::sizes},
                      Field{"soft_falloff", &PointLight::soft_falloff},
                      Field{"ies", &PointLight::ies},
                      Field{"ies_units", &PointLight::ies_units},
                      Field{"camera_visible", &PointLight::camera_visible},
                      Field{"temperature", &PointLight::temperature, temperatures},
                      Field{"casts_shadows", &PointLight::casts_shadows}};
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
  std::optional<Vec3> look_at;
  std::optional<float> temperature;
  bool camera_visible = true;
  bool casts_shadows = true;

  static constexpr auto fields() {
    return std::tuple{Field{"irradiance", &SunLight::irradiance, non_negative, Quantity::color},
                      Field{"direction", &SunLight::direction},
                      Field{"angle", &SunLight::angle, Range{0, 180}, Quantity::degrees},
                      Field{"look_at", &SunLight::look_at, limits::positions},
                      Field{"temperature", &SunLight::temperature, temperatures},
                      Field{"camera_visible", &SunLight::camera_visible},
                      Field{"casts_shadows", &SunLight::casts_shadows}};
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
  std::optional<Vec3> look_at;
  float radius = 0;
  bool soft_falloff = false;
  SharedImage ies;  ///< Its nadir is the cone's axis.
  IesUnits ies_units = IesUnits::relative;
  bool camera_visible = false;
  std::optional<float> temperature;
  bool casts_shadows = true;

  /// It multiplies the intensity, and is stretched over the square around the cone. Its top is the node's +Y.
  SharedImage image;
  /// Whether the light fills the image's own frame, whose width is `angle`, and lights a wall that faces it evenly.
  bool projector = false;

  static constexpr auto fields() {
    return std::tuple{Field{"intensity", &SpotLight::intensity, non_negative, Quantity::color},
                      Field{"direction", &SpotLight::direction},
                      Field{"angle", &SpotLight::angle, Range{0, 360}, Quantity::degrees},
                      Field{"blend", &SpotLight::blend, unit_interval},
                      Field{"falloff", &SpotLight::falloff},
                      Field{"range", &SpotLight::range, limits::lengths},
                      Field{"look_at", &SpotLight::look_at, limits::positions},
                      Field{"radius", &SpotLight::radius, limits::sizes},
                      Field{"soft_falloff", &SpotLight::soft_falloff},
                      Field{"ies", &SpotLight::ies},
                      Field{"ies_units", &SpotLight::ies_units},
                      Field{"camera_visible", &SpotLight::camera_visible},
                      Field{"temperature", &SpotLight::temperature, temperatures},
                      Field{"casts_shadows", &SpotLight::casts_shadows},
                      Field{"image", &SpotLight::image},
                      Field{"projector", &SpotLight::projector}};
  }

  std::optional<FieldProblem> find_conflict() const {
    if (image && ies) return FieldProblem{"image", "cannot be combined with \"ies\""};
    if (image && angle >= 179) return FieldProblem{"angle", "must be below 179 for a spot with an image"};
    if (is_zero(direction)) return FieldProblem{"direction", "must not be zero"};
    return std::nullopt;
  }

  bool operator==(const SpotLight&) const = default;
};

enum class AreaShape : uint8_t { rectangle, disk };

constexpr std::array<std::string_view, 2> names_of(AreaShape /*tag*/) { return {"rectangle", "disk"}; }

/// A softbox, which shines from one side. Rays pass through it.
struct AreaLight {
  static constexpr std::string_view type = "area";

  AreaShape shape = AreaShape::rectangle;
  Vec2 size{1};                 ///< The width, which is level in the node's space, and the height.
  std::optional<Rgb> radiance;  ///< It is 1 if there is no power either.
  std::optional<Rgb> power;     ///< In watts: the radiance times pi times the area in the world.
  Vec3 direction{0, -1, 0};
  std::optional<Vec3> look_at;
  float spread = 180;  ///< The full angle of the beam, in degrees. A narrower beam has the same power.
  bool camera_visible = false;
  std::optional<float> temperature;
  bool casts_shadows = true;

  static constexpr auto fields() {
    return std::tuple{Field{"shape", &AreaLight::shape},
                      Field{"size", &AreaLight::size, limits::lengths, Quantity::size},
                      Field{"radiance", &AreaLight::radiance, non_negative, Quantity::color},
                      Field{"power", &AreaLight::power, non_negative, Quantity::color},
                      Field{"direction", &AreaLight::direction},
                      Field{"look_at", &AreaLight::look_at, limits::positions},
                      Field{"spread", &AreaLight::spread, Range{1, 180}, Quantity::degrees},
                      Field{"camera_visible", &AreaLight::camera_visible},
                      Field{"temperature", &AreaLight::temperature, temperatures},
                      Field{"casts_shadows", &AreaLight::casts_shadows}};
  }

  std::optional<FieldProblem> find_conflict() const {
    if (is_zero(direction)) return FieldProblem{"direction", "must not be zero"};
    if (radiance && power) return FieldProblem{"power", "cannot be combined with \"radiance\""};
    return std::nullopt;
  }

  bool operator==(const AreaLight&) const = default;
};

/// A light with no surface. Shapes become lights through their material's emission.
using Light = std::variant<PointLight, SunLight, SpotLight, AreaLight>;

}  // namespace twinray
