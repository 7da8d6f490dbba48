#pragma once

#include "scene/common/provenance.h"
#include "scene/elements/medium.h"
#include "scene/elements/sky.h"
#include "scene/elements/texture.h"

namespace twinray {

/// The environment light. Rays that leave the scene see the colour plus the image or the sky, times the strength.
struct Environment {
  Rgb color{0};
  float strength = 1;
  SharedImage image;  ///< An equirectangular map. Its middle faces -Z, its right half +X and its top +Y.
  std::optional<Sky> sky;
  float rotation = 0;   ///< Rotates the image or the sky about +Y, in degrees.
  Vec3 orientation{0};  ///< Further rotations about X, Y and Z, applied after `rotation`.

  std::optional<Medium> medium;  ///< A medium that fills a finite sphere, so that light from infinity can get in.
  float medium_radius = 0;  ///< That sphere's radius about the origin. If 0, it is the bounding sphere of all shapes.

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
