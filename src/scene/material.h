#pragma once

#include <string>
#include <variant>

#include "base/field.h"

namespace twinray {

/// A matte surface.
struct Diffuse {
  static constexpr std::string_view type = "diffuse";

  Rgb color{0.8f};

  static constexpr auto fields() { return std::tuple{Field{"color", &Diffuse::color, unit_interval, Quantity::color}}; }

  bool operator==(const Diffuse&) const = default;
};

/// A polished metal.
struct Conductor {
  static constexpr std::string_view type = "conductor";

  Rgb color{0.9f};  ///< The reflectance head-on.

  static constexpr auto fields() {
    return std::tuple{Field{"color", &Conductor::color, unit_interval, Quantity::color}};
  }

  bool operator==(const Conductor&) const = default;
};

/// The smooth boundary of glass or water, which lies behind the surface's front.
struct Dielectric {
  static constexpr std::string_view type = "dielectric";

  float ior = 1.5f;
  Rgb color{1};  ///< Tints the light that crosses the boundary.

  static constexpr auto fields() {
    return std::tuple{Field{"ior", &Dielectric::ior, Range{0.125, 8}},
                      Field{"color", &Dielectric::color, unit_interval, Quantity::color}};
  }

  bool operator==(const Dielectric&) const = default;
};

using Scatterer = std::variant<Diffuse, Conductor, Dielectric>;

struct Material {
  std::string name;
  Scatterer scatterer;
  Rgb emission{0};  ///< Radiance, from the front only.

  static constexpr auto fields() {
    return std::tuple{Field{"emission", &Material::emission, non_negative, Quantity::color}};
  }

  bool operator==(const Material&) const = default;
};

}  // namespace twinray
