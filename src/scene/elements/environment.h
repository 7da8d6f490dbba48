#pragma once

#include "scene/common/provenance.h"
#include "scene/elements/medium.h"
#include "scene/elements/sky.h"
#include "scene/elements/texture.h"

namespace twinray {

/// What lies around the shapes. Rays that leave the scene see the colour plus the image or the sky, times the strength.
struct Environment {
  Rgb color{0};
  float strength = 1;
  SharedImage image;  ///< By longitude and latitude. Its middle faces -Z, its right half +X and its top +Y.
  std::optional<Sky> sky;
  float rotation = 0;   ///< Of the image or the sky, about +Y.
  Vec3 orientation{0};  ///< And then about X, Y and Z.

  std::optional<Medium> medium;  ///< Fills a ball, so that light from afar can get in.
  float medium_radius = 0;       ///< Around the origin; or, if 0, the ball is the one around all shapes.

  Provenance<std::vector<UnusedText>> missing_images;

  static constexpr auto fields() {
    return std::tuple{Field{"color", &Environment::color, non_negative, Quantity::color},
                      Field{"strength", &Environment::strength, non_negative},
                      Field{"image", &Environment::image},
                      Field{"sky", &Environment::sky},
                      Field{"rotation", &Environment::rotation, Range{}, Quantity::degrees},
                      Field{"orientation", &Environment::orientation, Range{}, Quantity::degrees},
                      Field{"medium", &Environment::medium},
                      Field{"medium_radius", &Environment::medium_radius, Range{0, 1e9}}};
  }

  std::optional<FieldProblem> find_conflict() const {
    if (image && sky) return FieldProblem{"sky", "cannot be combined with \"image\""};
    return std::nullopt;
  }

  bool gives_light() const { return strength > 0 && (!is_zero(color) || image || sky); }

  bool operator==(const Environment&) const = default;
};

}  // namespace twinray
