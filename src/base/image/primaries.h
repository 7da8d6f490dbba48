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
    const glm::dmat3 to_cones{0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296};
    const bool is_xyz = red == glm::dvec2(1, 0) && green == glm::dvec2(0, 1) && blue == glm::dvec2(0, 0);
    const Primaries rec709;
    const DVec3 gains = (to_cones * rec709.white_xyz()) / (to_cones * (is_xyz ? rec709 : *this).white_xyz());
    const glm::dmat3 matrix =
        glm::inverse(rec709.to_xyz()) * glm::inverse(to_cones) * Affine::scaling(gains).linear * to_cones * to_xyz();
    double change = 0;
    for (int column = 0; column < 3; ++column) change += glm::length(matrix[column] - glm::dmat3(1)[column]);
    return change > 0.002 && change < 100 ? std::optional(matrix) : std::nullopt;
  }

 private:
  static DVec3 xyz_at(glm::dvec2 point) { return {point, 1 - point.x - point.y}; }

  DVec3 white_xyz() const { return xyz_at(white) / white.y; }

  glm::dmat3 to_xyz() const {
    const glm::dmat3 directions{xyz_at(red), xyz_at(green), xyz_at(blue)};
    return directions * Affine::scaling(glm::inverse(directions) * white_xyz()).linear;
  }
};

}  // namespace twinray
