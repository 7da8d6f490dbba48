#pragma once

#include <optional>

#include "base/math/affine.h"

namespace twinray {

/// An RGB colour space, by the CIE 1931 chromaticities of its primaries and its white. The default is Rec. 709.
struct Primaries {
  glm::dvec2 red{0.64, 0.33}, green{0.3, 0.6}, blue{0.15, 0.06}, white{0.3127, 0.329};

  /// Returns the matrix from this space to Rec. 709. The white point is adapted by the Bradford transform, so that grey
  /// stays grey; only CIE XYZ, which has no white of its own, is not adapted. Returns nothing if this space is Rec. 709
  /// up to rounding, or if its primaries are degenerate.
  std::optional<glm::dmat3> to_rec709() const {
    const bool is_xyz = red == glm::dvec2(1, 0) && green == glm::dvec2(0, 1) && blue == glm::dvec2(0, 0);
    const Primaries rec709;
    const glm::dmat3 matrix = rec709.from_xyz_under(is_xyz ? rec709.white : white) * to_xyz();
    double change = 0;
    for (int column = 0; column < 3; ++column) change += glm::length(matrix[column] - glm::dmat3(1)[column]);
    return change > 0.002 && change < 100 ? std::optional(matrix) : std::nullopt;
  }

  /// Returns the matrix within this space that takes the colour of another white to its own.
  glm::dmat3 adaptation_from(glm::dvec2 other_white) const { return from_xyz_under(other_white) * to_xyz(); }

 private:
  static DVec3 xyz_at(glm::dvec2 point) { return {point, 1 - point.x - point.y}; }

  DVec3 white_xyz() const { return xyz_at(white) / white.y; }

  glm::dmat3 from_xyz_under(glm::dvec2 other_white) const {
    const glm::dmat3 to_cones{0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296};
    const DVec3 gains = (to_cones * white_xyz()) / (to_cones * (xyz_at(other_white) / other_white.y));
    return glm::inverse(to_xyz()) * glm::inverse(to_cones) * Affine::scaling(gains).linear * to_cones;
  }

  glm::dmat3 to_xyz() const {
    const glm::dmat3 directions{xyz_at(red), xyz_at(green), xyz_at(blue)};
    return directions * Affine::scaling(glm::inverse(directions) * white_xyz()).linear;
  }
};

inline const Primaries acescg_primaries{{0.713, 0.293}, {0.165, 0.83}, {0.128, 0.044}, {0.32168, 0.33767}};
inline const Primaries rec2020_primaries{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}};

}  // namespace twinray
