#pragma once

#include "base/math/portable.h"
#include "base/math/vector.h"

// Maps from the unit square to other domains. Directions are around +Z.

namespace twinray::kernel {

/// Converts polar coordinates, with the angle in whole turns.
TWINRAY_HD Vec2 on_circle(float radius, float turns) {
  const auto [sine, cosine] = portable::sin_cos_turns(turns);
  return {radius * cosine, radius * sine};
}

TWINRAY_HD Vec2 sample_disk(Vec2 random) { return on_circle(sqrt(random.x), random.y); }

/// The density is z / pi per solid angle, and z is never 0.
TWINRAY_HD Vec3 sample_cosine_hemisphere(Vec2 random) { return {sample_disk(random), sqrt(1 - random.x)}; }

/// A cone of directions. Its size is 1 - cos(half angle), which unlike the cosine stays accurate for narrow cones.
struct Cone {
  float versine;

  TWINRAY_HD float solid_angle() const { return 2 * pi * versine; }

  /// Samples a direction uniformly over the cone's solid angle.
  TWINRAY_HD Vec3 sample(Vec2 random) const {
    const float drop = versine * random.x;
    return {on_circle(sqrt(drop * (2 - drop)), random.y), 1 - drop};
  }
};

/// Samples a triangle uniformly by area, and returns two barycentric coordinates (Heitz, "A Low-Distortion Map Between
/// Triangle and Square", 2019).
TWINRAY_HD Vec2 sample_triangle(Vec2 random) {
  const float half_smaller = min(random.x, random.y) / 2;
  return random - half_smaller;
}

/// Samples [0, 1] with a density that goes linearly from `start` to `end`.
TWINRAY_HD float sample_linear(float random, float start, float end) {
  const float divisor = start + safe_sqrt(interpolate(square(start), square(end), random));
  return divisor > 0 ? min(random * (start + end) / divisor, 1.0f) : 0;
}

/// A distribution on the unit square whose density is bilinear.
struct BilinearPatch {
  Vec4 corners;  ///< The densities at (0, 0), (1, 0), (0, 1) and (1, 1).

  /// Makes the patch whose density is in proportion to these weights, or uniform if all are 0.
  TWINRAY_HD static BilinearPatch of(Vec4 weights) {
    const float total = (weights.x + weights.y) + (weights.z + weights.w);
    return {total > 0 ? weights / total * 4.0f : Vec4(1)};
  }

  TWINRAY_HD float pdf(Vec2 point) const {
    return interpolate(interpolate(corners.x, corners.z, point.y), interpolate(corners.y, corners.w, point.y), point.x);
  }

  TWINRAY_HD Vec2 sample(Vec2 random) const {
    const float y = sample_linear(random.y, corners.x + corners.y, corners.z + corners.w);
    return {sample_linear(random.x, interpolate(corners.x, corners.z, y), interpolate(corners.y, corners.w, y)), y};
  }
};

/// Folds a point between the upper half of an octahedron and the corners that hold its lower half.
TWINRAY_HD Vec2 folded_over(Vec2 point) {
  return {(point.x < 0 ? -1.0f : 1.0f) * (1 - abs(point.y)), (point.y < 0 ? -1.0f : 1.0f) * (1 - abs(point.x))};
}

/// The octahedral map from directions, of any length, to the unit square. +Z is in the middle and -Z at the corners.
TWINRAY_HD Vec2 to_octahedral(Vec3 direction) {
  Vec2 point = Vec2(direction) * (1 / sum(abs(direction)));
  if (direction.z < 0) point = folded_over(point);
  return point * 0.5f + 0.5f;
}

/// The unit vector at a point of the octahedral map.
TWINRAY_HD Vec3 from_octahedral(Vec2 point) {
  point = point * 2.0f - 1.0f;
  const float z = 1 - abs(point.x) - abs(point.y);
  if (z < 0) point = folded_over(point);
  return normalize({point, z});
}

/// The multiple importance sampling (MIS) weight, by Veach's power heuristic, of a sample that was drawn with the pdf
/// `own` and that the other strategy would draw with the pdf `other`. An infinite pdf stands for a delta distribution.
TWINRAY_HD float mis_weight(float own, float other) { return own == infinity ? 1 : 1 / (1 + square(other / own)); }

}  // namespace twinray::kernel
