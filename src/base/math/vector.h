#pragma once

#include "base/math/scalar.h"

#ifdef __CUDACC__
#include <cuda.h>  // glm reads CUDA_VERSION
#endif
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

// glm gives the types and their operators. The functions here take the place of glm's: they say where products are
// fused, and keep to the scalar functions that agree between devices.

namespace twinray {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using DVec3 = glm::dvec3;
using UVec3 = glm::uvec3;

/// A colour in linear Rec. 709.
using Rgb = glm::vec3;

/// a * scale + b, rounded once.
TWINRAY_HD Vec3 multiply_add(Vec3 a, float scale, Vec3 b) {
  return {fma(a.x, scale, b.x), fma(a.y, scale, b.y), fma(a.z, scale, b.z)};
}

TWINRAY_HD float dot(Vec3 a, Vec3 b) { return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z)); }

/// The cross product. It is accurate even for nearly parallel vectors, such as the edges of a sliver.
TWINRAY_HD Vec3 cross(Vec3 a, Vec3 b) {
  return {difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
          difference_of_products(a.x, b.y, a.y, b.x)};
}

TWINRAY_HD float length_squared(Vec3 v) { return dot(v, v); }
TWINRAY_HD float length(Vec3 v) { return sqrt(dot(v, v)); }
TWINRAY_HD Vec3 normalize(Vec3 v) { return v * (1.0f / length(v)); }

TWINRAY_HD Vec3 abs(Vec3 v) { return {abs(v.x), abs(v.y), abs(v.z)}; }
TWINRAY_HD Vec3 min(Vec3 a, Vec3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
TWINRAY_HD Vec3 max(Vec3 a, Vec3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
TWINRAY_HD float min_component(Vec3 v) { return min(v.x, min(v.y, v.z)); }
TWINRAY_HD float max_component(Vec3 v) { return max(v.x, max(v.y, v.z)); }
TWINRAY_HD float sum(Vec3 v) { return v.x + v.y + v.z; }
TWINRAY_HD float mean(Vec3 v) { return sum(v) * (1.0f / 3); }
TWINRAY_HD Vec3 sqrt(Vec3 v) { return {sqrt(v.x), sqrt(v.y), sqrt(v.z)}; }
TWINRAY_HD Vec3 clamp_to_unit(Vec3 v) { return min(max(v, Vec3(0)), Vec3(1)); }

/// The part of `v` that is at right angles to a unit vector.
TWINRAY_HD Vec3 across(Vec3 v, Vec3 unit) { return multiply_add(unit, -dot(v, unit), v); }

/// Normalises `v`, or returns `fallback` if its length is nearly zero or not finite.
TWINRAY_HD Vec3 normalize_or(Vec3 v, Vec3 fallback) {
  const float size = length(v);
  return size > 0x1p-60f && size < infinity ? v * (1 / size) : fallback;
}

template <typename Function>
TWINRAY_HD Rgb each_channel(Rgb color, Function function) {
  return {function(color.x), function(color.y), function(color.z)};
}

/// The Rec. 709 luminance, arranged so that it is exact for a grey.
TWINRAY_HD float luminance(Rgb color) {
  return color.y + 0.2126f * (color.x - color.y) + 0.0722f * (color.z - color.y);
}

TWINRAY_HD bool is_zero(Vec3 v) { return v.x == 0 && v.y == 0 && v.z == 0; }
TWINRAY_HD bool is_finite(Vec3 v) { return is_finite(v.x) && is_finite(v.y) && is_finite(v.z); }
TWINRAY_HD bool has_nan(Vec3 v) { return is_nan(v.x) || is_nan(v.y) || is_nan(v.z); }

/// A row-major 3x3 matrix: x, y and z are its rows.
struct Matrix3 {
  Vec3 x, y, z;

  TWINRAY_HD Vec3 operator*(Vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  TWINRAY_HD Vec3 transposed_times(Vec3 v) const { return multiply_add(x, v.x, multiply_add(y, v.y, z * v.z)); }
  TWINRAY_HD Matrix3 magnitudes() const { return {abs(x), abs(y), abs(z)}; }
  TWINRAY_HD float determinant() const { return dot(x, cross(y, z)); }

  bool operator==(const Matrix3&) const = default;
};

}  // namespace twinray
