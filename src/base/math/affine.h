#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include "base/math/portable.h"
#include "base/math/triangle.h"

namespace twinray {

/// A linear map followed by a translation. Host only. It is kept in double so that a chain of transforms is rounded
/// to float once, at the end, and corners that should meet do.
struct Affine {
  glm::dmat3 linear{1};
  DVec3 translation{0};

  /// Converts a 4x4 matrix, ignoring its last row.
  static Affine from_matrix(const glm::dmat4& matrix) { return {glm::dmat3(matrix), DVec3(matrix[3])}; }

  static Affine scaling(DVec3 factors) { return {.linear = {factors.x, 0, 0, 0, factors.y, 0, 0, 0, factors.z}}; }

  /// Returns a counter-clockwise rotation about a unit axis. Right angles about the coordinate axes are exact.
  static Affine rotation(DVec3 axis, double degrees) {
    const auto [sine, cosine] = portable::sin_cos_degrees(degrees);
    Affine result;
    for (int i = 0; i < 3; ++i) {
      const DVec3 along = axis * axis[i];
      const DVec3 across = result.linear[i] - along;
      result.linear[i] = along + across * cosine + glm::cross(axis, across) * sine;
    }
    return result;
  }

  glm::dmat4 to_matrix() const {
    glm::dmat4 matrix(linear);
    matrix[3] = {translation, 1};
    return matrix;
  }

  Vec3 point(Vec3 p) const { return linear * DVec3(p) + translation; }
  Triangle triangle(const Triangle& corners) const { return {point(corners.a), point(corners.b), point(corners.c)}; }
  double determinant() const { return glm::determinant(linear); }
  Affine inverse() const { return from_matrix(glm::inverse(to_matrix())); }

  /// Returns the AABB of the transformed box.
  Bounds bounds(const Bounds& box) const {
    if (box.is_empty()) return {};
    const DVec3 center = linear * ((DVec3(box.lower) + DVec3(box.upper)) / 2.0) + translation;
    const DVec3 half = (DVec3(box.upper) - DVec3(box.lower)) / 2.0;
    const DVec3 radius = glm::abs(linear[0]) * half.x + glm::abs(linear[1]) * half.y + glm::abs(linear[2]) * half.z;
    return {center - radius, center + radius};
  }

  /// Composes two transforms. The result applies `inner` first.
  Affine operator*(const Affine& inner) const {
    return {linear * inner.linear, linear * inner.translation + translation};
  }

  bool operator==(const Affine&) const = default;
};

/// Converts glm's column-major matrix to the kernels' row-major one, rounded to float.
inline Matrix3 rows_of(const glm::dmat3& matrix) {
  const glm::dmat3 rows = glm::transpose(matrix);
  return {rows[0], rows[1], rows[2]};
}

}  // namespace twinray
